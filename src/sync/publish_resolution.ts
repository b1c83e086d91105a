import { git } from "../git/git.ts";
import { pushWithLease } from "../git/push_with_lease.ts";
import { updateSubmodules } from "../git/update_submodules.ts";
import { changedFiles, operationInProgress } from "../git/worktree_status.ts";
import { summaryOf } from "../platform/errors.ts";
import type { Run } from "../runs/run.ts";
import type { SessionObserver } from "../runtimes/runtime.ts";
import { runVerifyCommand } from "../tasks/agents/run_verify_command.ts";
import type { ProjectContext } from "../tasks/project_context.ts";
import { rewriteHost } from "../tasks/rewrite/rewrite_host.ts";
import { isPushed } from "../tasks/rewrite/verify_rewrite.ts";
import type { Rewrite, Task } from "../tasks/task.ts";

/** The commit that passed `verify_command`, or why none did. Null for a project without one. */
export type TestedResolution = { passed: string } | { problem: string } | null;

/** Runs `verify_command` on what the resolver left. It may take minutes, so the caller does not hold the task's lock. */
export async function testResolution(
  context: ProjectContext,
  { run_id: runId, worktree }: Run,
  rewrite: Rewrite,
  { signal, onProgress }: SessionObserver,
): Promise<TestedResolution> {
  const { host, project } = context;
  if (!project.verify_command) return null;
  try {
    const head = await git(host, worktree, ["rev-parse", "HEAD"]);
    if (head === rewrite.old_sha || await operationInProgress(host, worktree)) {
      return { problem: "it was not finished" };
    }
    await updateSubmodules(host, worktree);
    // The test would pass or fail on files that the push leaves behind.
    const edited = (await changedFiles(host, worktree)).filter(({ kind }) => kind === "modified");
    if (edited.length > 0) return { problem: `${edited.map(({ path }) => path).join(", ")} was left uncommitted` };
    onProgress(`Running verify_command: ${project.verify_command}`);
    const result = await runVerifyCommand(context, { worktree_path: worktree }, { runId, signal });
    if (result?.output) onProgress(result.output.trimEnd());
    return result?.problem ? { problem: result.problem } : { passed: head };
  } catch (error) {
    return { problem: `verify_command could not run: ${summaryOf(error)}` };
  }
}

/** Pushes a resolution that has passed git's checks, if it also passed the test. Returns why it did not. */
export async function publishResolution(
  { host }: ProjectContext,
  task: Task,
  rewrite: Rewrite,
  { head, tested }: { head: string; tested: TestedResolution },
): Promise<string | null> {
  if (tested && "problem" in tested) return tested.problem;
  if (tested && tested.passed !== head) return "the branch moved while verify_command ran";
  if (rewrite.remote_sha === null) return null;
  const { branch, worktree_path: worktree } = task;
  try {
    const result = await pushWithLease(rewriteHost(host, branch, rewrite), worktree, {
      remote: rewrite.remote,
      branch,
    });
    if (result === "pushed") return null;
    return await isPushed(host, task, rewrite, head) ? null : "the branch was not pushed: its lease was refused";
  } catch (error) {
    return await isPushed(host, task, rewrite, head) ? null : `the branch was not pushed: ${summaryOf(error)}`;
  }
}
