// deno run --allow-read scripts/measure_logs.ts <file of labelled CI logs, one JSON object a line>
import * as z from "zod";
import { LogLineReader } from "../src/supervisor/context/log_lines.ts";
import { reduceLog } from "../src/supervisor/context/reduce_log.ts";
import { say } from "./checkout.ts";

const WANTED_SHARE = 0.95;
const BUDGET = 6000;

const caseSchema = z.object({
  id: z.string().optional(),
  log: z.string(),
  signals: z.array(z.object({
    importance: z.string(),
    value: z.string().nullish(),
    aliases: z.array(z.string()).default([]),
    file: z.string().nullish(),
    /** Ranges of line numbers, from 1. */
    evidence_lines: z.array(z.tuple([z.number(), z.number()])).default([]),
  })),
});

const [data] = Deno.args;
if (!data) {
  say("Name an unpacked file of JSON lines, each with a `log` and its labelled `signals`.");
  Deno.exit(2);
}

const scores = Deno.readTextFileSync(data).split("\n").filter((line) => line.trim()).map((line, index) => {
  const labelled = caseSchema.parse(JSON.parse(line));
  const reduced = shareKept(labelled, reduceLog(labelled.log).slice(0, BUDGET));
  say(`${percent(reduced).padStart(6)}  ${labelled.id ?? index + 1}`);
  return { index, reduced, tail: shareKept(labelled, cleaned(labelled.log).slice(-BUDGET)) };
}).filter(({ reduced }) => !Number.isNaN(reduced));

const whole = mean(scores.map(({ reduced }) => reduced));
const half = (parity: number): string =>
  percent(mean(scores.filter(({ index }) => index % 2 === parity).map(({ reduced }) => reduced)));
say(`${percent(whole)} over ${scores.length} logs: ${half(0)} of the odd-numbered, ${half(1)} of the even-numbered`);
say(`${percent(mean(scores.map(({ tail }) => tail)))} for the cleaned end of each log, at the same length`);
Deno.exitCode = whole >= WANTED_SHARE ? 0 : 1;

/** NaN for a log without a critical signal. */
function shareKept({ log, signals }: z.infer<typeof caseSchema>, text: string): number {
  const lines = log.split("\n");
  const critical = signals.filter(({ importance }) => importance === "critical");
  const kept = critical.filter(({ value, aliases, file, evidence_lines: ranges }) => {
    const evidence = ranges.flatMap(([from, to]) => lines.slice(from - 1, to)).map(cleaned).filter(Boolean);
    return [value, ...aliases, file].some((wanted) => wanted && text.includes(wanted)) ||
      evidence.length > 0 && evidence.every((line) => !line.endsWith("[truncated]") && text.includes(line));
  });
  return kept.length / critical.length;
}

function cleaned(raw: string): string {
  const lines: string[] = [];
  new LogLineReader(({ text }) => lines.push(text)).write(`${raw}\n`);
  return lines.join("\n");
}

function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}
