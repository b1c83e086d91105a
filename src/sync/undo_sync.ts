import { git } from "../git/git.ts";
import { shortSha } from "../git/history.ts";
import { type Commit, commitsLeftOut } from "../git/left_out.ts";
import { commitOf, pushRemoteOf } from "../git/refs.ts";
import { finishRepair, moveWorktree } from "../git/repair_checkout.ts";
import { updateSubmodules } from "../git/update_submodules.ts";
import { PabloError } from "../platform/errors.ts";
import type { ProjectContext } from "../tasks/project_context.ts";
import { keepBackup } from "../tasks/rewrite/record_rewrite.ts";
import { recoverRewrite } from "../tasks/rewrite/settle_rewrite.ts";
import { saveTask, type TaskId, withTask } from "../tasks/task_store.ts";
import { agentObstacle, filesAtRisk, sessionObstacle, worktreeObstacle } from "./obstacles.ts";

export interface Undone {
  from: string;
  to: string;
  /** The remote whose copy still has the synced history, if there is one. */
  pushedTo: string | null;
  /** The commits that the sync took in from that copy. A push would now remove them there. */
  givenBack: Commit[];
}

/** Takes back the branch's latest sync, and pushes nothing. The undone tip becomes the backup ref. */
export function undoSync(context: ProjectContext, id: TaskId): Promise<Undone> {
  const { host } = context;
  return withTask(host, id, async (task) => {
    await recoverRewrite(context, task);
    const { branch, worktree_path: worktree, last_sync: last } = task;
    const refusal = (cause: string, hint: string): PabloError =>
      new PabloError(`Cannot undo the last sync of "${branch}": ${cause}`, { hint });
    if (!last) throw refusal("there is none, or it is undone already", "See past syncs with: pablo sync:log --history");
    const obstacle = agentObstacle(host, task) ?? await worktreeObstacle(context, task) ??
      await sessionObstacle(context, task);
    if (obstacle) throw refusal(obstacle, "Try again once the worktree is idle and on its branch.");
    // It is at the old tip already after an undo that was killed before it could save the record.
    if (![last.new_sha, last.old_sha].includes(await commitOf(host, worktree, "HEAD") ?? "")) {
      throw refusal("the branch has moved since", `Before that sync it was at ${shortSha(last.old_sha)}.`);
    }
    await finishRepair(host, worktree);
    const atRisk = await filesAtRisk(host, worktree, [{ kind: "checkout", commit: last.old_sha }]);
    if (atRisk) throw refusal(atRisk, "Stash those files or move them away, then try again.");

    const reset = ["reset", "--quiet", "--keep", last.old_sha];
    await moveWorktree(host, worktree, [last.old_sha], () => git(host, worktree, reset));
    await keepBackup(host, task, last.new_sha);
    saveTask(host, { ...task, last_sync: undefined, base_branch: last.old_base_branch, base_sha: last.old_base_sha });
    await updateSubmodules(host, worktree);
    const remote = await pushRemoteOf(host, worktree, branch);
    const copy = await commitOf(host, worktree, `refs/remotes/${remote}/${branch}`);
    const excused = task.base_sha ? [task.base_sha] : [];
    const givenBack = copy ? await commitsLeftOut(host, worktree, { head: last.old_sha, side: copy, excused }) : [];
    return { from: last.new_sha, to: last.old_sha, pushedTo: copy && remote, givenBack };
  });
}
