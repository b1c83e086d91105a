import { join } from "node:path";
import * as z from "zod";
import type { Project } from "../config/project.ts";
import { writeJsonAtomically } from "../platform/atomic_file.ts";
import { messageOf } from "../platform/errors.ts";
import { readJson } from "../platform/files.ts";
import { createHost, type Host } from "../platform/host.ts";
import { LockTimeoutError, tryLock } from "../platform/lock.ts";
import { printable } from "../platform/printable.ts";
import { fireHook } from "../tasks/hooks.ts";
import type { Task } from "../tasks/task.ts";
import { JOB_WAIT_MS, listTasks, withTaskIfPresent } from "../tasks/task_store.ts";
import { type Attention, attentionOf } from "./attention.ts";
import { notifyDesktop } from "./desktop_notification.ts";
import { needKeyOf, situationReader } from "./inbox.ts";

/** Each task in the inbox that the user has been told of: its branch, and the key of that need. */
const toldSchema = z.array(z.tuple([z.string(), z.string()]));

const TITLE_LENGTH = 200;

/**
 * Wrap any work that may change a project's tasks in this: when it is disposed of, `needs-you` fires for each task that
 * has entered the inbox or has a new reason. It never throws. The caller must hold no task's lock at that point.
 */
export async function announcingNeeds(host: Host, project: Project): Promise<AsyncDisposable> {
  const announce = (waitMs: number): Promise<void> =>
    announceNeeds(host, project, waitMs)
      .catch((error) => host.warn(`Cannot tell which tasks of "${project.name}" need you: ${messageOf(error)}`));
  // A look before the work separates old needs from those that the work causes, and notices tasks that have left the
  // inbox.
  await announce(0);
  return { [Symbol.asyncDispose]: () => announce(JOB_WAIT_MS) };
}

async function announceNeeds(host: Host, project: Project, waitMs: number): Promise<void> {
  const file = join(host.paths.stamps, `${project.name}.needs-you`);
  // The wait is longer than for one task, since the lock's holder may be waiting for several.
  using lock = await tryLock(host, `${file}.lock`, 5 * waitMs);
  if (!lock) return;
  // The work itself reports a record that cannot be read.
  const everyTask = listTasks(createHost({ ...host, warn: () => {} }));
  const situationOf = situationReader(host, everyTask);
  const tasks = everyTask.filter((task) => task.project === project.name);
  const needOf = (task: Task): { attention: Attention; key: string } | null => {
    const situation = situationOf(task, project);
    const attention = attentionOf(situation);
    return attention && { attention, key: needKeyOf(attention, situation) };
  };
  const current = new Map(tasks.flatMap((task) => {
    const need = needOf(task);
    return need ? [[task.branch, need.key] as const] : [];
  }));

  const stored = toldSchema.safeParse(readJson(file)).data;
  // With no file yet, as after an upgrade, what is in the inbox is recorded without a notification.
  if (!stored) return writeJsonAtomically(file, [...current]);
  const branches = new Set(tasks.map(({ branch }) => branch));
  const told = new Map(stored.filter(([branch]) => branches.has(branch)));
  if (told.size < stored.length) writeJsonAtomically(file, [...told]);

  for (const changed of tasks.filter(({ branch }) => current.get(branch) !== told.get(branch))) {
    // Read again under its lock, since another process may have been half way through a move.
    await withTaskIfPresent(host, changed, (task) => {
      const need = needOf(task);
      if (need?.key === told.get(task.branch)) return;
      if (need) told.set(task.branch, need.key);
      else told.delete(task.branch);
      // Noted first, so that a full disk cannot make it fire at every poll.
      writeJsonAtomically(file, [...told]);
      if (need) tell(host, project, task, need.attention);
    }, waitMs).catch((error) => {
      if (!(error instanceof LockTimeoutError)) throw error;
    });
  }
}

function tell(host: Host, project: Project, task: Task, { reason, command }: Attention): void {
  const title = [...printable(task.issue?.title || task.summary || "").replace(/\s+/g, " ")]
    .slice(0, TITLE_LENGTH).join("");
  const detail = printable(reason);
  if (project.hooks.needs_you) fireHook(host, project, { event: "needs-you", task, title, detail, command });
  if (!project.notifications.desktop) return;
  const heading = `${project.name} · ${task.branch}${title && `: ${title}`}`;
  notifyDesktop(host, { heading, body: `${detail}\n${command}` });
}
