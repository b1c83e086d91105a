import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import type { PlannedFile } from "../plan_folder.ts";
import { asText } from "./manifest.ts";

/** Comparing takes time with the square of this, and nobody reads a longer diff. */
const MOST_CHANGED_LINES = 1000;

/** A unified diff from what is there to what the sources give, or a sentence where lines cannot show it. */
export function describeDrift({ path, found, wanted }: PlannedFile): string {
  const [from, to] = [asText(found ?? ""), asText(wanted ?? "")];
  if (from === null || to === null) return `${path}: the binary file or its run bit differs`;
  if (from === to && found !== null && wanted !== null) return `${path}: only its run bit, BOM or line endings differ`;
  const [before, after] = [found === null ? "/dev/null" : `a/${path}`, wanted === null ? "/dev/null" : `b/${path}`];
  const options = { context: 3, maxEditLength: MOST_CHANGED_LINES, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch(before, after, from, to, undefined, undefined, options)?.trimEnd() ??
    `${path}: more than ${MOST_CHANGED_LINES} lines differ`;
}

export function firstChangedLine({ found, wanted }: PlannedFile): number {
  const lines = asText(wanted ?? "")?.split("\n") ?? [];
  return Math.max(0, asText(found ?? "")?.split("\n").findIndex((line, index) => line !== lines[index]) ?? 0) + 1;
}
