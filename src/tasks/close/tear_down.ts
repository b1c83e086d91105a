import { join, resolve } from "node:path";
import { MINUTE_MS, timestamp } from "../../platform/clock.ts";
import { summaryOf } from "../../platform/errors.ts";
import { appendText, pathExists } from "../../platform/files.ts";
import { printable } from "../../platform/printable.ts";
import { runInGroup } from "../../platform/process_group.ts";
import { endLeftovers } from "../leftovers.ts";
import { portsInUse, taskEnvironment } from "../ports.ts";
import type { ProjectContext } from "../project_context.ts";
import type { Task } from "../task.ts";
import { saveTask } from "../task_store.ts";
import { CloseRefusedError } from "./close_refused_error.ts";

const TIME_LIMIT_MS = 5 * MINUTE_MS;
const KEPT_OUTPUT = 2000;

/**
 * Runs `teardown_script`, and ends what the startup script left running. Returns whether either may have written in the
 * worktree. A failure is saved on the task, whose lock the caller holds, and refuses the close.
 */
export async function tearDown(context: ProjectContext, task: Task, { skipScript = false } = {}): Promise<boolean> {
  const { host, project } = context;
  const script = skipScript ? null : project.teardown_script;
  if (script && pathExists(task.worktree_path)) await runScript(context, task, resolve(task.worktree_path, script));
  else if (script) host.warn(`The teardown script did not run: the worktree of "${task.branch}" is gone`);
  await endLeftovers(host, task);
  const held = portsInUse(task);
  if (held.length > 0) host.warn(`Something still listens on port ${held.join(", ")} of "${task.branch}"`);
  return Boolean(script || task.startup_group);
}

async function runScript({ host }: ProjectContext, task: Task, script: string): Promise<void> {
  const log = join(host.paths.logs, "teardown.log");
  appendText(log, `${timestamp(host.now())} ${task.project}/${task.branch}: ${script}\n`);
  let output = "";
  const take = (text: string): void => {
    appendText(log, text);
    output = (output + text).slice(-KEPT_OUTPUT);
  };
  const options = { cwd: task.worktree_path, env: taskEnvironment(task), timeoutMs: TIME_LIMIT_MS };
  const failure = await runInGroup(host, ["bash", script], { ...options, onStdout: take, onStderr: take })
    .then(({ code }) => code === 0 ? null : `exit code ${code}`, summaryOf);
  const lastWords = printable(output).trim();
  task.teardown_failure = failure === null
    ? undefined
    : summaryOf(`its teardown script failed (${failure})${lastWords && `: ${lastWords.split("\n").at(-1)}`}`);
  saveTask(host, task);
  if (task.teardown_failure === undefined) return;
  throw new CloseRefusedError(
    task,
    task.teardown_failure,
    `Nothing was removed. Its output is in ${log}. Mend the cause and close again, or add --skip-teardown.`,
  );
}
