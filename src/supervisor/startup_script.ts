import { resolve } from "node:path";
import { PabloError } from "../platform/errors.ts";
import { pathExists } from "../platform/files.ts";
import { lineSplitter, runInGroup } from "../platform/process_group.ts";
import type { Run } from "../runs/run.ts";
import { noOutcome, type SessionObserver, type SessionOutcome } from "../runtimes/runtime.ts";
import { endLeftovers, leftoverMark } from "../tasks/leftovers.ts";
import { ensurePorts, taskEnvironment } from "../tasks/ports.ts";
import type { ProjectContext } from "../tasks/project_context.ts";
import { saveTask, withTask, withTaskIfPresent } from "../tasks/task_store.ts";

/** Runs the script, and notes its process group on the task, so that a close can end what it leaves running. */
export async function runStartupScript(
  { host, project }: ProjectContext,
  run: Run,
  { signal, onProgress }: SessionObserver,
): Promise<SessionOutcome> {
  if (!project.startup_script) throw new PabloError(`Project "${project.name}" no longer has a startup_script`);
  const script = resolve(run.worktree, project.startup_script);
  if (!pathExists(script)) throw new PabloError(`The startup script "${script}" does not exist`);
  const task = await withTask(host, run, (fresh) => ensurePorts(host, fresh));
  // An earlier run's server would hold the ports.
  await endLeftovers(host, task);
  const group = { id: 0, started_ms: host.now().getTime() };
  // Its output goes straight to the log: a server that it leaves running must not depend on the supervisor's pipes.
  const { code } = await runInGroup(host, ["sh", "-c", 'exec bash "$0" >>"$1" 2>&1', script, run.log ?? "/dev/null"], {
    cwd: run.worktree,
    env: { ...taskEnvironment(task), ...leftoverMark(task) },
    signal,
    keepChildren: true,
    onStart: (pid) => group.id = pid,
    onStderr: lineSplitter(onProgress).write,
  });
  const ended = { ...group, ended_ms: host.now().getTime() };
  await withTaskIfPresent(host, run, (fresh) => saveTask(host, { ...fresh, startup_group: ended }));
  return { ...noOutcome(null), exitCode: code };
}
