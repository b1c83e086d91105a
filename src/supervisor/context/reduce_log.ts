import { cueOf, WEIGHTS } from "./log_cues.ts";
import { LogLineReader } from "./log_lines.ts";
import { type CuedLine, rankLines, shapeOf } from "./rank_lines.ts";

const LOG_LIMIT = 6000;
const GAP = "[…]";
/** Whenever this many lines are held, all but the best and the latest are dropped. */
const MOST_HELD = 8000;
const BEST_KEPT = 600;
const LATEST_KEPT = 200;
/** A shorter line, such as a brace, means something else in each place. */
const SHORTEST_REPEAT = 30;

/** Finds the part of a CI job's log that explains its failure, in memory that does not grow with the log. */
export class LogReducer {
  #held: CuedLine[] = [];
  readonly #reader = new LogLineReader((line) => {
    if (this.#held.push({ line, cue: cueOf(line) }) >= MOST_HELD) this.#thin();
  });

  write(piece: string): void {
    this.#reader.write(piece);
  }

  /** The lines that are left, with the most telling first. */
  end(): CuedLine[] {
    this.#reader.write("\n");
    return rankLines(this.#held);
  }

  #thin(): void {
    const kept = new Set([...rankLines(this.#held).slice(0, BEST_KEPT), ...this.#held.slice(-LATEST_KEPT)]);
    this.#held = this.#held.filter((cued) => kept.has(cued));
    // A substring keeps alive the whole piece that it was cut from; a copy does not.
    for (const { line, cue } of this.#held) [line.text, cue.kind] = structuredClone([line.text, cue.kind]);
  }
}

export function reduceLog(log: string): string {
  const reducer = new LogReducer();
  reducer.write(log);
  return excerptOf(reducer.end());
}

/** As many of the ranked lines as fit, in the log's order, with a mark wherever some are left out. */
export function excerptOf(ranked: readonly CuedLine[], limit = LOG_LIMIT): string {
  const chosen = new Map<number, string>();
  const said = new Set<string>();
  let room = limit;
  for (const { line: { place, text } } of ranked) {
    if (said.has(text)) continue;
    const neighbours = Number(place === 0 || chosen.has(place - 1)) + Number(chosen.has(place + 1));
    const cost = text.length + 1 + (1 - neighbours) * (GAP.length + 1);
    if (cost > room) continue;
    room -= cost;
    chosen.set(place, text);
    if (text.length >= SHORTEST_REPEAT) said.add(text);
  }
  return [...chosen].sort(([a], [b]) => a - b)
    .flatMap(([place, text]) => place === 0 || chosen.has(place - 1) ? [text] : [GAP, text]).join("\n");
}

/** Whether two logs report the same failures but for their numbers, as the jobs of a matrix do. */
export function failAlike(a: readonly CuedLine[], b: readonly CuedLine[]): boolean {
  return signatureOf(a) === signatureOf(b);
}

/** The most telling lines that only `later` has. */
export function differencesFrom(earlier: readonly CuedLine[], later: readonly CuedLine[], limit: number): string {
  const known = new Set(earlier.map(({ line }) => line.text));
  return excerptOf(later.filter(({ line }) => !known.has(line.text)), limit);
}

function signatureOf(lines: readonly CuedLine[]): string {
  const failures = lines.filter(({ cue }) => cue.weight === WEIGHTS.failure);
  // "Exit code 1" ends failures of every kind, so without a plainer error the whole logs must agree.
  const isExplained = failures.some(({ line }) => line.role === "output" && !/exit (code|status)/.test(line.text));
  return [...new Set((isExplained ? failures : lines).map(({ line }) => shapeOf(line.text)))].sort().join("\n");
}
