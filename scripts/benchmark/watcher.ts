import type { Row } from "../../src/cli/table.ts";
import { playScene } from "./measure.ts";

interface WatcherRow {
  work: string;
  /** Its name in tests/support/benchmark_watcher.ts, which gives two figures at most. */
  scene: string;
  target: string;
  show(first: number, second: number): [result: string, memory?: string];
  isMet(first: number, second: number): boolean;
}

function reaction(work: string, scene: string, limitSeconds: number): WatcherRow {
  const show = (seconds: number): [string] => [`${seconds.toFixed(1)} s`];
  return { work, scene, target: `${limitSeconds} s`, show, isMet: (seconds) => seconds <= limitSeconds };
}

const ROWS: readonly WatcherRow[] = [
  reaction("Watcher: a check fails, until the model's first request", "redCheck", 10),
  reaction("Watcher: a review, a QA label or a merge, until PABLO acts", "people", 20),
  reaction("Watcher: green CI, until ready, beyond the grace period", "greenCi", 10),
  {
    work: "Watcher: idle requests an hour, 50 open pull requests; none",
    scene: "idle",
    target: "240; 0",
    show: (withFifty, withNone) => [`${Math.ceil(withFifty)}; ${withNone}`],
    isMet: (withFifty, withNone) => withFifty <= 240 && withNone === 0,
  },
  {
    work: "Watcher: a simulated day",
    scene: "day",
    target: "2% of a core, 80 MB",
    show: (percent, mb) => [`${percent.toFixed(2)}% of a core`, `${Math.round(mb)} MB`],
    isMet: (percent, mb) => percent < 2 && mb < 80,
  },
];

export async function measureWatcher(isWanted: (work: string) => boolean, scratch: string): Promise<Row[]> {
  const rows: Row[] = [];
  for (const { work, scene, target, show, isMet } of ROWS.filter(({ work }) => isWanted(work))) {
    const [first = NaN, second = NaN] = await playScene<number[]>(work, scratch, "benchmark_watcher.ts", scene);
    const [result, memory = ""] = show(first, second);
    rows.push({ cells: [work, result, memory, "", "", target, isMet(first, second) ? "yes" : "NO"] });
  }
  return rows;
}
