import type { AgentName } from "../../domain/agent_name.ts";
import { applyPatchFile } from "../../git/apply_patch.ts";
import { whyNotOnBranch } from "../../git/worktree_status.ts";
import { PabloError } from "../../platform/errors.ts";
import { pathExists } from "../../platform/files.ts";
import { shellQuote } from "../../platform/shell_quote.ts";
import { patchFile } from "../../runs/run_patch.ts";
import type { ProjectContext } from "../project_context.ts";
import { type TaskId, withTask } from "../task_store.ts";
import { noPlanError, noRunError, planOf } from "./plan.ts";

export interface AppliedPatch {
  project: string;
  branch: string;
  agent: AgentName;
  run_id: string;
  files: string[];
}

/** Applies the patch of the latest plan, or of that agent's latest: whole and uncommitted, or not at all. */
export function applyRunPatch({ host }: ProjectContext, id: TaskId, chosen?: AgentName): Promise<AppliedPatch> {
  return withTask(host, id, async (task) => {
    const latest = planOf(host, task, chosen);
    if (!latest) throw noRunError(task, chosen);
    if (latest.plan === null) throw noPlanError(latest);
    const { project, branch, agent, run_id } = latest;
    const refusal = (why: string, hint: string): PabloError =>
      new PabloError(`Nothing was changed. Cannot apply ${agent}'s patch to "${branch}": ${why}`, { hint });
    if (latest.patch === null) {
      throw refusal(
        latest.patch_error ? `it could not be saved: ${latest.patch_error}` : "the run left none",
        `Follow its plan instead: ${shellQuote("pablo", "task:work", "--agent", agent, branch)}`,
      );
    }
    const worktree = task.worktree_path;
    if (!pathExists(worktree)) throw refusal(`the worktree "${worktree}" is missing`, "Check it with: pablo doctor");
    const obstacle = task.rewrite ? "a sync is under way" : await whyNotOnBranch(host, worktree, branch);
    if (obstacle) throw refusal(obstacle, "Try again when the worktree is at rest on its branch.");
    const file = patchFile(host, run_id);
    const files = await applyPatchFile(host, worktree, file).catch((error) => {
      if (!(error instanceof PabloError)) throw error;
      throw refusal(error.message, `Compare it with your files. It is in ${file}`);
    });
    return { project, branch, agent, run_id, files };
  });
}
