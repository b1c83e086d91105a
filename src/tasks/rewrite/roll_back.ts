import { git, tryGit } from "../../git/git.ts";
import { commitsBeyond, reflogOf, shortSha } from "../../git/history.ts";
import { commitOf } from "../../git/refs.ts";
import { saveToTrash } from "../../git/trash_ref.ts";
import { updateSubmodules } from "../../git/update_submodules.ts";
import { operationInProgress } from "../../git/worktree_status.ts";
import { summaryOf } from "../../platform/errors.ts";
import type { Host } from "../../platform/host.ts";
import type { ProjectContext } from "../project_context.ts";
import type { Rewrite, Task } from "../task.ts";
import { forgetRewrite } from "./record_rewrite.ts";
import { reflogTag, rewriteHost } from "./rewrite_host.ts";

/**
 * Returns the branch to its old tip, locally, and gives the clauses that the user should read. With `saveFirst`, what
 * is there goes to a trash ref. Without it that happens only if an uncommitted edit would be lost.
 * If it fails, the rewrite stays on the task, to be tried again.
 */
export async function rollBack(
  context: ProjectContext,
  task: Task,
  rewrite: Rewrite,
  { saveFirst }: { saveFirst: boolean },
): Promise<string[]> {
  const { branch, worktree_path: worktree } = task;
  const host = rewriteHost(context.host, branch, rewrite);
  const notes: string[] = [];
  const save = async (): Promise<void> => {
    if (notes.length > 0) return;
    // The attempt may have pushed over the remote's tip, which can hold commits that the old tip lacks.
    const alsoKeep = rewrite.remote_sha;
    const [saved] = await saveToTrash(host, { repoPath: context.repoPath, worktree, branch, alsoKeep });
    notes.push(`what was there is saved as ${saved?.ref}`);
  };
  if (saveFirst) await save();
  const operation = await operationInProgress(host, worktree);
  if (operation) await git(host, worktree, [operation, "--abort"]).catch(() => quit(host, task, operation, save));
  // `--keep` carries edits along, and refuses where it cannot.
  if (saveFirst || await tryGit(host, worktree, ["reset", "--quiet", "--keep", rewrite.old_sha]) === null) {
    await save();
    await git(host, worktree, ["reset", "--quiet", "--hard", rewrite.old_sha]);
  }
  await updateSubmodules(host, worktree).catch((error) => host.warn(`In "${worktree}": ${summaryOf(error)}`));

  const copy = await commitOf(host, worktree, `refs/remotes/${rewrite.remote}/${branch}`);
  if (copy && copy !== rewrite.remote_sha) {
    const before = rewrite.remote_sha ? ` from ${shortSha(rewrite.remote_sha)}` : "";
    notes.push(`${rewrite.remote}/${branch} has moved${before} to ${shortSha(copy)}`);
  }
  await eraseFromReflog(host, task, rewrite, copy);
  forgetRewrite(host, task);
  return notes;
}

/** Gives up the state of an operation that was killed while writing it, and that git therefore cannot abort. */
async function quit(host: Host, task: Task, operation: string, save: () => Promise<void>): Promise<void> {
  await save();
  await git(host, task.worktree_path, [operation, "--quit"]);
  await git(host, task.worktree_path, ["checkout", "--quiet", "--force", task.branch, "--"]);
}

/**
 * The branch's reflog is what `--force-if-includes` and the next sync go by. Left in it, the attempt would say that the
 * user has had a collaborator's commits, and let a later push drop them. What the attempt itself pushed does stay.
 */
async function eraseFromReflog(host: Host, task: Task, rewrite: Rewrite, copy: string | null): Promise<void> {
  const { worktree_path: worktree } = task;
  const ref = `refs/heads/${task.branch}`;
  const before = [rewrite.old_sha, rewrite.remote_sha, rewrite.target_sha];
  const pushed = copy ? await commitsBeyond(host, worktree, copy, before) : [];
  const doomed = (await reflogOf(host, worktree, ref)).flatMap(({ sha, text }, index) =>
    text.includes(reflogTag(rewrite)) && !pushed.includes(sha) ? `${ref}@{${index}}` : []
  );
  // Oldest first, since each deletion renumbers the entries before it.
  if (doomed.length > 0) await git(host, worktree, ["reflog", "delete", "--rewrite", ...doomed.reverse()]);
}
