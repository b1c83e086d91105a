// deno task bench [text]: measures dist/pablo as a whole process. With a text, only the rows whose name holds it.
import { renderTable, type Row } from "../src/cli/table.ts";
import { createTerminal } from "../src/cli/terminal.ts";
import { type Comparison, comparisons, type Homes } from "./benchmark/comparisons.ts";
import { measureCosts } from "./benchmark/costs.ts";
import { measurePage } from "./benchmark/dashboard.ts";
import { firstLine, peakMegabytes, perform, playScene, timeInTurn } from "./benchmark/measure.ts";
import { SANDBOX_WORK, sandboxComparison } from "./benchmark/sandbox.ts";
import { measureWatcher } from "./benchmark/watcher.ts";
import { inCheckout, runStep, say } from "./checkout.ts";

const MEMORY_LIMIT_MB = 200;
const PAGE_LIMIT_MS = 1000;
const PAGES = { "The board, 200 tasks and 100,000 events": "/", "The analytics page, the same": "/analytics" };
const LAUNCH = { work: "PABLO's processor time from seeing red to the model's first request", atMost: 1.8 };
const COLUMNS = ["Work", "Median", "Peak memory", "Baseline", "Ratio", "Target", "Met"];

const executable = inCheckout("dist/pablo");
const isWanted = (work: string): boolean => work.includes(Deno.args[0] ?? "");
const milliseconds = (value: number): string => `${Math.round(value).toLocaleString("en")} ms`;
const ratioText = (ratio: number): string => ratio < 1 ? `${(1 / ratio).toFixed(1)}× faster` : `${ratio.toFixed(1)}×`;

await runStep(Deno.execPath(), ["task", "build"]);
const scratch = await Deno.makeTempDir({ prefix: "pablo-bench-" });
const world = new Deno.Command(Deno.execPath(), {
  args: ["run", "--allow-all", "--quiet", inCheckout("tests/support/benchmark_homes.ts")],
  env: { PABLO_TEST_SCRATCH: scratch },
  stdin: "piped",
  stdout: "piped",
}).spawn();
try {
  const homes: Homes = JSON.parse(await firstLine(world.stdout));
  const rows: Row[] = [];
  for (const comparison of await comparisons(executable, homes, scratch)) {
    if (isWanted(comparison.work)) rows.push(await compare(comparison));
  }
  if (isWanted(SANDBOX_WORK)) rows.push(await compare(await sandboxComparison(executable, scratch)));
  for (const [work, path] of Object.entries(PAGES).filter(([name]) => isWanted(name))) {
    const { ms, mb } = await measurePage(executable, homes.events100k, path);
    const verdict = ms <= PAGE_LIMIT_MS && !(mb > MEMORY_LIMIT_MB) ? "yes" : "NO";
    rows.push({
      cells: [work, milliseconds(ms), `${Math.round(mb)} MB`, "", "", milliseconds(PAGE_LIMIT_MS), verdict],
    });
  }
  if (isWanted(LAUNCH.work)) rows.push(await measureLaunch());
  for await (const row of measureCosts(isWanted, scratch, MEMORY_LIMIT_MB)) rows.push(row);
  rows.push(...await measureWatcher(isWanted, scratch));
  const terminal = createTerminal(Deno.env.toObject());
  terminal.print(renderTable(terminal, COLUMNS.map((title) => ({ title })), rows));
  if (rows.some(({ cells }) => cells.at(-1) === "NO")) Deno.exitCode = 1;
} finally {
  await world.stdin.close();
  await world.status;
  await Deno.remove(scratch, { recursive: true });
}

async function measureLaunch(): Promise<Row> {
  const { work, atMost } = LAUNCH;
  const [totalMs, baselineMs] = await playScene<[number, number]>(work, scratch, "benchmark_launch.ts");
  const ms = totalMs - baselineMs;
  const ratio = ms / baselineMs;
  const measured = [milliseconds(ms), "", `Claude Code by itself: ${milliseconds(baselineMs)}`];
  return { cells: [work, ...measured, ratioText(ratio), ratioText(atMost), ratio <= atMost ? "yes" : "NO"] };
}

async function compare({ work, workload, against, baseline, atMost, limitMs, rounds = 31 }: Comparison): Promise<Row> {
  say(`Measuring: ${work}`);
  // Once unmeasured, which fills the disk and code caches.
  await perform(workload);
  const mb = await peakMegabytes(workload);
  const [ms = NaN, baselineMs = NaN] = await timeInTurn([workload, baseline], rounds);
  const isMet = ms / baselineMs <= (atMost ?? Infinity) && ms <= (limitMs ?? Infinity) && mb <= MEMORY_LIMIT_MB;
  const target = [atMost && ratioText(atMost), limitMs && milliseconds(limitMs)].filter(Boolean).join(", ");
  const measured = [milliseconds(ms), `${Math.round(mb)} MB`, `${against}: ${milliseconds(baselineMs)}`];
  return {
    cells: [work, ...measured, ratioText(ms / baselineMs), target, target === "" ? "" : isMet ? "yes" : "NO"],
  };
}
