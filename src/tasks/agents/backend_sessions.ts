import type { SessionCounts } from "../../backends/backend.ts";
import { BACKENDS } from "../../backends/registry.ts";
import { secondsBetween, timestamp } from "../../platform/clock.ts";
import { PabloError } from "../../platform/errors.ts";
import { findProgram } from "../../platform/program.ts";
import { listSupervisedRuns } from "../../runs/run_store.ts";
import { NO_AGENTS, updateCache } from "../cache.ts";
import type { ProjectContext } from "../project_context.ts";
import type { Task } from "../task.ts";
import { hasWorkSession } from "./work_sessions.ts";

/** A backend that stays silent is most likely closed, and its sessions must not count as busy for ever. */
const TRUSTED_SECONDS = 30 * 60;

const NONE: SessionCounts = { busy: 0, waiting: 0 };

/**
 * The sessions that the backend shows in the tasks' worktrees, by branch, beside PABLO's own running runs.
 * A task is left out when the backend could not tell.
 */
export async function askForSessions(
  { host, config }: ProjectContext,
  tasks: readonly Task[],
): Promise<Map<string, SessionCounts>> {
  try {
    const name = config.setting("agent_backend");
    const { program, countSessions } = BACKENDS[name];
    if (!countSessions || !findProgram(host, program(host.env) ?? "")) {
      return new Map(tasks.map(({ branch }) => [branch, NONE]));
    }
    // Read first: a run that ends during the call must not come back as somebody else's busy session.
    const own = listSupervisedRuns(host).filter((run) => run.backend === name && run.status === "running");
    const shown = await countSessions(host, tasks.map((task) => task.worktree_path));
    return new Map(tasks.flatMap(({ branch, worktree_path: worktree }) => {
      const counts = shown.get(worktree);
      const ownHere = own.filter((run) => run.worktree === worktree).length;
      return counts ? [[branch, { ...counts, busy: Math.max(0, counts.busy - ownHere) }]] : [];
    }));
  } catch {
    // A backend that is down holds up nothing; the doctor and the fallback log say why.
    return new Map();
  }
}

/** Undefined counts are unknown, and leave the earlier ones for a while. */
export function noteSessions(task: Task, counts: SessionCounts | undefined, now: Date): void {
  const seenAt = task.session_busy_at ?? task.cached?.sessions?.seen_at;
  if (!counts && (!seenAt || secondsBetween(seenAt, now) < TRUSTED_SECONDS)) return;
  task.session_busy_at = counts?.busy ? timestamp(now) : undefined;
  const hasAny = counts && counts.busy + counts.waiting > 0;
  updateCache(task, {
    sessions: hasAny ? { ...counts, seen_at: timestamp(now) } : undefined,
    agents: { ...task.cached?.agents ?? NO_AGENTS, waiting: counts?.waiting ?? 0 },
  });
}

/** Whether a session is at work in the worktree now or, if the backend is silent, was at a recent poll. */
export async function hasBusySession(context: ProjectContext, task: Task): Promise<boolean> {
  if (hasWorkSession(context.host, task)) return true;
  const counts = (await askForSessions(context, [task])).get(task.branch);
  if (counts) return counts.busy > 0;
  const seenAt = task.session_busy_at;
  return seenAt !== undefined && secondsBetween(seenAt, context.host.now()) < TRUSTED_SECONDS;
}

/** A session that is at work may be about to write what closing would remove. An idle one is no obstacle. */
export async function refuseBusySession(context: ProjectContext, task: Task): Promise<void> {
  if (!await hasBusySession(context, task)) return;
  const { label } = BACKENDS[context.config.setting("agent_backend")];
  throw new PabloError(`Cannot close "${task.branch}": a session is at work in ${label}`, {
    hint: "Wait for it, or add --yes to close the task under it.",
  });
}
