import { stripVTControlCharacters } from "node:util";
import { printable } from "../../platform/printable.ts";
import { latestThatFit, paragraphs, truncate } from "./bounded_text.ts";

const LOG_LIMIT = 6000;
const LINE_LIMIT = 200;
const MOST_ERROR_LINES = 40;
const TAIL_WITH_ERRORS = 20;
const TAIL_ALONE = 60;
const HEADING_ROOM = 50;

const PREFIX = /^(?:[^\t]*\t[^\t]*\t)?\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z ?/;
const ERROR_LINE = /##\[error\]|FAIL|failed|Fatal|Exception|Error:|AssertionError|[✗✘]/;
const CLEAN_UP = /^(Post job cleanup|Cleaning up orphan processes)/;

/** The part of a CI job's log that explains a failure: its distinct error lines, and how it ended. */
export function reduceLog(log: string): string {
  const lines: string[] = [];
  for (const raw of log.split(/[\r\n]+/)) {
    // Colour codes take room, so more than the final length is kept until they are gone.
    const line = printable(stripVTControlCharacters(raw.slice(0, 10 * LINE_LIMIT).replace(PREFIX, ""))).trimEnd();
    if (CLEAN_UP.test(line)) break;
    if (line !== "") lines.push(line);
  }
  const cut = (line: string): string => truncate(line, LINE_LIMIT);
  const errors = [...new Set(lines.filter((line) => ERROR_LINE.test(line)).map(cut))];
  const tail = lines.slice(errors.length > 0 ? -TAIL_WITH_ERRORS : -TAIL_ALONE).map(cut);
  const ending = latestThatFit(tail, errors.length > 0 ? LOG_LIMIT / 2 : LOG_LIMIT - HEADING_ROOM, "\n");
  const shown = errors.length > MOST_ERROR_LINES ? [...errors.slice(0, MOST_ERROR_LINES), "[truncated]"] : errors;
  const errorLines = truncate(shown.join("\n"), LOG_LIMIT - ending.length - HEADING_ROOM);
  return paragraphs(errorLines && `Error lines:\n${errorLines}`, ending && `Last lines:\n${ending}`);
}
