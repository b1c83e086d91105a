import { join } from "node:path";
import { timestamp } from "../platform/clock.ts";
import { summaryOf } from "../platform/errors.ts";
import { appendText, parseJson, readText, unlessAbsent } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import type { AgentRunFinished, AnalyticsEvent } from "./event.ts";

const NEWLINE = 0x0a;
const RUN_IDENTITY = ["type", "branch", "agent", "started_at", "finished_at"] as const;

/** Appends an event to its project's file for the month. A failure goes to the error log and is never thrown. */
export function logEvent(host: Host, event: AnalyticsEvent): void {
  const ts = timestamp(host.now());
  try {
    if (event.type === "agent_run_finished" && isLogged(host, event, ts)) return;
    const { project, type, branch, ...rest } = event;
    // The stored form of an empty map is an empty list.
    const emptyMap = type === "task_closed" && Object.keys(event.agent_runs).length === 0 && { agent_runs: [] };
    const line = JSON.stringify({ ts, project, type, branch, ...rest, ...emptyMap });
    const path = monthFile(host, project, ts);
    // One append per line, so that lines from several processes never mix.
    appendText(path, `${endsMidLine(path) ? "\n" : ""}${line}\n`);
  } catch (error) {
    noteFailure(host, `${ts} ${event.type} ${event.project}/${event.branch}: ${summaryOf(error)}`);
  }
}

function monthFile(host: Host, project: string, time: string): string {
  return join(host.paths.analytics, project, `${time.slice(0, 7)}.jsonl`);
}

function isLogged(host: Host, run: AgentRunFinished, now: string): boolean {
  const files = new Set([run.finished_at, now].map((time) => monthFile(host, run.project, time)));
  const isThisRun = (line: string): boolean => {
    const logged = parseJson(line) as Partial<AgentRunFinished> | null | undefined;
    return RUN_IDENTITY.every((field) => logged?.[field] === run[field]);
  };
  return [...files].some((path) =>
    (readText(path) ?? "").split("\n").some((line) => line.includes(run.finished_at) && isThisRun(line))
  );
}

/** True when a crash or a full disk cut the last line short. */
function endsMidLine(path: string): boolean {
  using file = unlessAbsent(() => Deno.openSync(path));
  if (!file?.statSync().size) return false;
  const last = new Uint8Array(1);
  file.seekSync(-1, Deno.SeekMode.End);
  file.readSync(last);
  return last[0] !== NEWLINE;
}

function noteFailure(host: Host, line: string): void {
  try {
    appendText(join(host.paths.analytics, "analytics-errors.log"), `${line}\n`);
  } catch {
    host.warn(`Cannot write the analytics log: ${line}`);
  }
}
