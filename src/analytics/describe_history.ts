import { plural } from "../platform/wording.ts";
import { formatCost, formatCount, formatDuration } from "./figures.ts";
import type { HistoryEntry, TaskHistory } from "./task_history.ts";

export interface EntryDescription {
  title: string;
  duration: string;
  detail: string;
}

/** An entry in words, the same in the terminal and on the dashboard. */
export function describeEntry(entry: HistoryEntry): EntryDescription {
  switch (entry.event) {
    case "task_opened":
      return {
        title: "opened",
        duration: formatDuration(entry.dwell_s),
        detail: entry.initial_state ? `state: ${entry.initial_state}` : "",
      };
    case "state_entered":
      return {
        title: entry.to,
        duration: formatDuration(entry.dwell_s),
        detail: entry.from ? `from ${entry.from}` : "",
      };
    case "agent_run_finished":
      return {
        title: `${entry.agent} ${entry.status ?? "finished"}`,
        duration: formatDuration(entry.duration_s),
        detail: [entry.models.join(", "), describeUsage(entry)].filter(Boolean).join(" · "),
      };
    case "yolo_round":
      return {
        title: `yolo round ${entry.round} ${entry.stop_reason ? "stopped" : "shipped"}`,
        duration: "",
        detail: [
          entry.stop_reason,
          entry.diff && `${entry.diff} (${entry.diff_file})`,
          typeof entry.cost === "number" && formatCost(entry.cost),
          entry.undo && `undo: ${entry.undo}`,
        ].filter(Boolean).join(" · "),
      };
    case "task_closed":
      return {
        title: entry.merged ? "closed, merged" : "closed",
        duration: formatDuration(entry.duration_s),
        detail: entry.final_state ? `last state: ${entry.final_state}` : "",
      };
  }
}

export function describeTotals({ totals }: TaskHistory): string {
  if (totals.runs === 0) return "no agent runs";
  return [plural(totals.runs, "run"), formatDuration(totals.duration_s), describeUsage(totals)].join(" · ");
}

type UsageFields = Record<"tokens_in" | "tokens_out" | "cache_read" | "cache_write" | "cost", number | null>;

function describeUsage({ tokens_in, tokens_out, cache_read, cache_write, cost }: UsageFields): string {
  const counts = Object.entries({
    in: tokens_in,
    out: tokens_out,
    "cache read": cache_read,
    "cache write": cache_write,
  })
    .filter(([, count]) => count).map(([name, count]) => `${formatCount(count)} ${name}`);
  return [counts.join(", "), cost === null ? "" : formatCost(cost)].filter(Boolean).join(" · ") || "no usage reported";
}
