import { join } from "node:path";
import { PabloError } from "../../platform/errors.ts";
import { removeTree } from "../../platform/remove_tree.ts";
import { runFolder } from "../../runs/run_store.ts";
import { runBounded } from "../../sandbox/bounded_run.ts";
import { openSandbox } from "../../sandbox/open_sandbox.ts";
import { runInSandbox } from "../../sandbox/run_in_sandbox.ts";
import { layersFolder } from "../../sandbox/spec.ts";
import type { ProjectContext } from "../project_context.ts";
import type { Task } from "../task.ts";
import { sandboxSettings } from "./run_sandbox.ts";

export interface VerifyResult {
  /** Null if it passed. */
  problem: string | null;
  output: string;
}

/**
 * Runs the project's `verify_command` on the worktree's files as they are; null if it has none. In a sandbox it gets a
 * throw-away view, so it leaves nothing behind. Without one it runs bare, unless `agents.sandbox` is `on`: then it throws.
 */
export async function runVerifyCommand(
  { host, project }: ProjectContext,
  { worktree_path: worktree }: Pick<Task, "worktree_path">,
  { runId, signal }: { runId: string; signal?: AbortSignal },
): Promise<VerifyResult | null> {
  const script = project.verify_command;
  if (!script) return null;
  const folder = join(layersFolder(runFolder(host, runId)), "verify");
  using cleanUp = new DisposableStack();
  cleanUp.defer(() => removeTree(folder));
  const sandbox = await openSandbox(host, sandboxSettings(project), { mode: "analyst", worktree, folder });
  const result = "why" in sandbox
    ? await runBounded(host, { script, cwd: worktree }, { timeoutSeconds: project.sandbox.timeout_seconds, signal })
    : await runInSandbox(host, sandbox, { script, signal, withoutPatch: true });
  if ("notStarted" in result) throw new PabloError(`Cannot run verify_command: ${result.notStarted}`);
  const { code, output, cutShort } = result;
  return { problem: code === 0 ? null : `verify_command failed: ${cutShort ?? `exit code ${code}`}`, output };
}
