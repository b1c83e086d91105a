import type { Group } from "./breakdown.ts";
import type { Grouping } from "./grouping.ts";

const FIGURES = [
  "runs",
  "duration_s",
  "avg_run_s",
  "tokens_in",
  "tokens_out",
  "cache_read",
  "cache_write",
  "tokens_total",
  "cost",
] as const;

/** A header and raw numbers. An unreported cost is an empty cell. */
export function breakdownCsv(by: Grouping, groups: readonly Group[]): string {
  const rows = groups.map((group) => [textCell(group.name), ...FIGURES.map((figure) => group[figure] ?? "")]);
  return [[by, ...FIGURES], ...rows].map((cells) => `${cells.join(",")}\n`).join("");
}

function textCell(text: string): string {
  // A spreadsheet would run these as formulas.
  const inert = /^[=+\-@\t\r]/.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}
