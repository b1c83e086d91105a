import { join } from "node:path";
import { SECOND_MS } from "../platform/clock.ts";
import { messageOf, PabloError } from "../platform/errors.ts";
import { piecesOf } from "../platform/file_pieces.ts";
import { listFolder } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { plural } from "../platform/wording.ts";
import { LineParser, type Logged, type LoggedLine, type LoggedRun } from "./logged_line.ts";

/** All that was logged under one branch name, in time order and without repeats. */
export interface TaskLog {
  project: string;
  branch: string;
  events: LoggedLine[];
}

export interface Log {
  tasks: TaskLog[];
  /** How many lines were torn or foreign. */
  skipped: number;
}

export interface LogScope {
  /** Defaults to every project that has a log. */
  projects?: readonly string[];
  since?: Date;
  branch?: string;
}

const MONTH_FILE = /^\d{4}-\d{2}\.jsonl$/;

/** Removed projects keep their log, so this can name more than the configuration does. */
export function loggedProjects(host: Host): string[] {
  return listFolder(host.paths.analytics).filter((entry) => !entry.isFile).map((entry) => entry.name);
}

/** Reads the month files that overlap the scope, a piece at a time. */
export function readLog(host: Host, scope: LogScope = {}): Log {
  const since = scope.since ? scope.since.getTime() / SECOND_MS : -Infinity;
  const log: Log = { tasks: [], skipped: 0 };
  const parser = new LineParser();
  for (const project of loggedProjects(host).filter((name) => scope.projects?.includes(name) ?? true)) {
    const byBranch = new Map<string, LoggedLine[]>();
    for (const path of monthFiles(join(host.paths.analytics, project), scope.since)) {
      for (const line of linesOf(path)) {
        if (!line.trim()) continue;
        const parsed = parser.parse(line);
        if (!parsed) log.skipped++;
        else if (parsed.event.at >= since && parsed.branch === (scope.branch ?? parsed.branch)) {
          byBranch.getOrInsertComputed(parsed.branch, () => []).push(parsed.event);
        }
      }
    }
    for (const [branch, events] of byBranch) {
      log.tasks.push({ project, branch, events: withoutRepeats(events.sort((a, b) => a.at - b.at)) });
    }
  }
  return log;
}

export function describeSkipped(count: number): string {
  return `Skipped ${plural(count, "unreadable line")} of the analytics log`;
}

export function monthFiles(folder: string, since: Date | undefined): string[] {
  const firstMonth = since?.toISOString().slice(0, 7) ?? "";
  return listFolder(folder).filter(({ name }) => MONTH_FILE.test(name) && name >= firstMonth)
    .map(({ name }) => join(folder, name));
}

function* linesOf(path: string): Generator<string> {
  try {
    using file = Deno.openSync(path);
    const decoder = new TextDecoder();
    let partial = "";
    for (const piece of piecesOf(file)) {
      const lines = decoder.decode(piece, { stream: true }).split("\n");
      lines[0] = partial + lines[0];
      partial = lines.pop() ?? "";
      yield* lines;
    }
    yield partial;
  } catch (error) {
    throw new PabloError(`Cannot read "${path}": ${messageOf(error)}`, { hint: "Check the file's permissions." });
  }
}

function withoutRepeats(events: readonly LoggedLine[]): LoggedLine[] {
  const kept: LoggedLine[] = [];
  const runs = new Map<string, { index: number; run: LoggedRun }>();
  let lastMove: Logged<"state_entered"> | undefined;
  for (const event of events) {
    if (event.type === "agent_run_finished") {
      const identity = `${event.agent} ${event.started} ${event.finished}`;
      const first = runs.get(identity);
      if (first) {
        if (!hasUsage(first.run) && hasUsage(event)) {
          kept[first.index] = first.run = { ...event, at: first.run.at };
        }
        continue;
      }
      runs.set(identity, { index: kept.length, run: event });
    } else if (event.type === "state_entered") {
      if (event.from === event.to || (event.to === lastMove?.to && event.from === lastMove.from)) continue;
      lastMove = event;
    } else if (event.type === "task_opened") {
      // A new task on the same branch may repeat the old task's last move, which is then no duplicate.
      lastMove = undefined;
    }
    kept.push(event);
  }
  return kept;
}

function hasUsage(run: LoggedRun): boolean {
  return Boolean(run.input || run.output || run.reasoning || run.cache_read || run.cache_write);
}
