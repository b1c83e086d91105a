import { join } from "node:path";
import type { Project } from "../config/project.ts";
import { messageOf } from "../platform/errors.ts";
import { pathExists } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { startDetached } from "../platform/program.ts";
import type { Task } from "./task.ts";

export interface HookEvent {
  event: "transition" | "agent-finished" | "health" | "needs-you";
  task?: Task;
  from?: string;
  to?: string;
  agent?: string;
  runStatus?: string;
  plan?: string;
  detail?: string;
  title?: string;
  /** What the user should run next. */
  command?: string;
}

/** Starts the project's hook in the background. The event travels in the environment, never in the command's text. */
export function fireHook(host: Host, project: Project, { task, ...event }: HookEvent): void {
  if (!project.hooks.command) return;
  const payload = {
    PABLO_EVENT: event.event,
    PABLO_PROJECT: project.name,
    PABLO_TASK: task?.branch,
    PABLO_FROM: event.from,
    PABLO_TO: event.to,
    PABLO_STATE: task?.state,
    PABLO_AGENT: event.agent,
    PABLO_RUN_STATUS: event.runStatus,
    PABLO_PLAN: event.plan,
    PABLO_PR_URL: task?.cached?.pr?.url,
    PABLO_ISSUE_KEY: task?.issue?.key,
    PABLO_WORKTREE: task?.worktree_path,
    PABLO_PORT: task?.port?.toString(),
    PABLO_DETAIL: event.detail,
    PABLO_TITLE: event.title,
    PABLO_NEXT_COMMAND: event.command,
  };
  try {
    startDetached(host, ["bash", "-c", project.hooks.command], {
      cwd: [task?.worktree_path, project.repo.path].find((path) => path && pathExists(path)) ?? "/",
      env: Object.fromEntries(Object.entries(payload).map(([name, value]) => [name, value ?? ""])),
      log: join(host.paths.logs, "hooks.log"),
    });
  } catch (error) {
    host.warn(`Cannot start hooks.command of project "${project.name}": ${messageOf(error)}`);
  }
}
