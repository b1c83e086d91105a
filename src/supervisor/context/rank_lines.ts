import { type Cue, WEIGHTS } from "./log_cues.ts";
import type { JobStep, LogLine } from "./log_lines.ts";

export interface CuedLine {
  line: LogLine;
  cue: Cue;
}

/** The share of a score that reaches the next line. An error is mostly explained below it, and an exit above it. */
const REACH = { down: 0.88, up: 0.75, upFromEnding: 0.93 };
const ENDING_WEIGHT = 9;
const HEADING_WEIGHT = 7;
/** Lines of a kind with no more than this between them are one burst. */
const BURST_GAP = 3;

/** The lines of a log, or those that are left of it, with the most telling first and no stray routine. */
export function rankLines(lines: readonly CuedLine[]): CuedLine[] {
  const anyFailed = lines.some(({ line }) => line.step.hasFailed);
  // The last step may yet fail, when the log is still arriving.
  const last = lines.findLast(({ line }) => !line.step.isCleanUp)?.line;
  const shareOf = (step: JobStep): number =>
    step.hasFailed ? 1 : step.isCleanUp ? 0.1 : !anyFailed ? 1 : step === last?.step ? 0.5 : 0.35;

  const own = ownScores(lines);
  const leads = own.map((score, index) => (lines[index]?.cue.weight ?? 0) > WEIGHTS.detail ? score : 0);
  const endings = lines.map(({ line }, index) =>
    line.role === "verdict" ? own[index] ?? 0 : line === last ? ENDING_WEIGHT : 0
  );
  const spreads = [
    spread(lines, leads, REACH.down, 1),
    spread(lines, leads, REACH.up, -1),
    spread(lines, endings, REACH.upFromEnding, -1),
  ];
  return lines.flatMap((cued, index) => {
    const { line, cue } = cued;
    const near = Math.max(...spreads.map((scores) => scores[index] ?? 0), line === last ? ENDING_WEIGHT : 0);
    if (cue.weight === WEIGHTS.routine && near < WEIGHTS.trouble) return [];
    const itself = line.role === "heading" ? HEADING_WEIGHT : own[index] ?? 0;
    const borrowed = cue.weight === WEIGHTS.failure && line !== last ? 0.6 * near : 0.8 * near;
    // Room that is left over goes to the latest lines.
    const score = Math.max(itself, borrowed) + 0.4 * Math.min(itself, near) + 0.2 * index / lines.length;
    const share = line.role === "verdict" ? 1 : shareOf(line.step);
    const interest = cue.weight === WEIGHTS.routine ? 0.15 : line.role === "script" ? 0.5 : 1;
    return { cued, score: score * share * interest / (1 + line.text.length / 800) };
  }).sort((a, b) => b.score - a.score).map(({ cued }) => cued);
}

/** Of many lines of a kind in one step, those that open or close a burst keep their weight, unless they repeat. */
function ownScores(lines: readonly CuedLine[]): number[] {
  const scores = lines.map(({ cue }) => Math.max(0, cue.weight));
  const cued = lines.flatMap(({ line, cue }, index) => cue.weight > WEIGHTS.detail ? { line, cue, index } : []);
  for (const inStep of Map.groupBy(cued, ({ line }) => line.step).values()) {
    const bursts = new Map<string, (typeof cued)[]>();
    const shapes = new Map<string, number>();
    let lastFailure = "";
    for (const entry of inStep) {
      const { kind, weight } = entry.cue;
      const ofKind = bursts.get(kind) ?? bursts.set(kind, []).get(kind) ?? [];
      const burst = ofKind.at(-1) ?? [];
      const isNear = entry.line.place - (burst.at(-1)?.line.place ?? -Infinity) <= BURST_GAP;
      if (isNear && (weight < WEIGHTS.failure || kind === lastFailure)) burst.push(entry);
      else ofKind.push([entry]);
      if (weight === WEIGHTS.failure) lastFailure = kind;
    }
    for (const ofKind of bursts.values()) {
      for (const [order, burst] of ofKind.entries()) {
        for (const [rank, { line, cue, index }] of burst.entries()) {
          const shape = shapeOf(line.text);
          const repeats = shapes.get(shape) ?? 0;
          shapes.set(shape, repeats + 1);
          const crowding = 0.2 * fromEdge(order, ofKind.length) + 0.3 * fromEdge(rank, burst.length);
          scores[index] = cue.weight / Math.sqrt(1 + crowding + Math.min(repeats / 2, 4 * crowding));
        }
      }
    }
  }
  return scores;
}

/** The first of several errors is most often the cause, so the start counts for more than the end. */
function fromEdge(rank: number, count: number): number {
  return Math.min(rank, 2 * (count - 1 - rank) + 1);
}

/** What each line gets from the strongest one before it in that direction, within its step. */
function spread(lines: readonly CuedLine[], scores: readonly number[], reach: number, direction: 1 | -1): number[] {
  const received = scores.map(() => 0);
  for (let from = direction > 0 ? 0 : lines.length - 1;; from += direction) {
    const [giver, taker] = [lines[from]?.line, lines[from + direction]?.line];
    if (!giver || !taker) return received;
    if (giver.step !== taker.step) continue;
    const given = Math.max(scores[from] ?? 0, received[from] ?? 0);
    received[from + direction] = given * reach ** Math.abs(taker.place - giver.place);
  }
}

/** A line without what changes from one run to the next: times, counts, versions and addresses. */
export function shapeOf(text: string): string {
  return text.replace(/0x[\da-f]+|\d+/g, "0");
}
