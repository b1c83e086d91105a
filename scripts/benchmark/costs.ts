import type { Row } from "../../src/cli/table.ts";
import { playScene } from "./measure.ts";

interface Cost {
  /** Its name in tests/support/benchmark_costs.ts, which sets it up and checks its result. */
  scene: string;
  work: string;
  /** A target besides memory, for the number that the scene counts. */
  count?: { unit: string; atMost: number };
}

const COSTS: readonly Cost[] = [
  { scene: "log", work: "Cost of a 200 MB CI log" },
  { scene: "included", work: "Cost of a 500 MB included file" },
  { scene: "refusal", work: "Cost of refusing a 1.1 GB backup" },
  { scene: "backup", work: "Cost of a 500 MB backup and its restore" },
  { scene: "model", work: "Cost of 100 MB of tool arguments" },
  { scene: "queue", work: "Cost of 4 queued runs beside 3,000 old", count: { unit: "% of a core", atMost: 3 } },
  { scene: "hidden", work: "Cost of 1,000 assume-unchanged files", count: { unit: "more git processes", atMost: 1 } },
];

/** A row for each large input, which is run once. */
export async function* measureCosts(
  isWanted: (work: string) => boolean,
  scratch: string,
  memoryLimitMb: number,
): AsyncGenerator<Row> {
  for (const { scene, work, count } of COSTS.filter(({ work }) => isWanted(work))) {
    const { ms, mb, counted = NaN } = await playScene<{ ms?: number; mb: number; counted?: number }>(
      work,
      scratch,
      "benchmark_costs.ts",
      scene,
    );
    const isMet = mb <= memoryLimitMb && (!count || counted <= count.atMost);
    const measured = count
      ? `${+counted.toFixed(1)} ${count.unit}`
      : `${Math.round(ms ?? NaN).toLocaleString("en")} ms`;
    const target = count ? `${count.atMost} ${count.unit}` : `${memoryLimitMb} MB`;
    yield { cells: [work, measured, `${Math.round(mb)} MB`, "", "", target, isMet ? "yes" : "NO"] };
  }
}
