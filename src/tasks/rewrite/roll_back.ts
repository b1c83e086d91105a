import { git, tryGit } from "../../git/git.ts";
import { commitsBeyond, reflogOf, shortSha } from "../../git/history.ts";
import { findLeftovers } from "../../git/leftovers.ts";
import { commitOf } from "../../git/refs.ts";
import { removeFiles, repairCheckout } from "../../git/repair_checkout.ts";
import { saveToTrash, TRASH_REFS } from "../../git/trash_ref.ts";
import { updateSubmodules } from "../../git/update_submodules.ts";
import { operationInProgress } from "../../git/worktree_status.ts";
import { summaryOf } from "../../platform/errors.ts";
import type { Host } from "../../platform/host.ts";
import { abridged } from "../../platform/wording.ts";
import type { ProjectContext } from "../project_context.ts";
import type { Rewrite, Task } from "../task.ts";
import { forgetRewrite } from "./record_rewrite.ts";
import { reflogTag, rewriteHost } from "./rewrite_host.ts";
import { writtenTrees } from "./written_trees.ts";

const NAMED_FILES = 3;

/**
 * Returns the branch and its files to the old tip, locally, and gives the clauses that the user should read. With
 * `saveFirst`, what is there goes to a trash ref. Without it that happens only if an uncommitted edit would be lost.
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
    if (notes.length === 0) notes.push(`what was there is saved as ${await saveOnce(context, task, rewrite)}`);
  };
  const trees = await writtenTrees(host, worktree, rewrite);
  const operation = await operationInProgress(host, worktree);
  if (operation) {
    // What a failed step left untracked would stop the abort, and may be what fills the disk.
    const { debris } = await findLeftovers(host, worktree, trees);
    removeFiles(worktree, debris.flatMap(({ path, isTracked }) => isTracked ? [] : path));
  }
  if (saveFirst) await save();
  if (operation) await git(host, worktree, [operation, "--abort"]).catch(() => quit(host, task, operation, save));
  let edited = await repairCheckout(host, worktree, trees);

  const head = await git(host, worktree, ["rev-parse", "HEAD"]);
  if (saveFirst || head !== rewrite.old_sha) {
    // `--keep` carries edits along, and refuses where it cannot.
    if (saveFirst || await tryGit(host, worktree, ["reset", "--quiet", "--keep", rewrite.old_sha]) === null) {
      if (edited.length > 0) await save();
      await git(host, worktree, ["reset", "--quiet", "--hard", rewrite.old_sha]);
    }
    edited = await repairCheckout(host, worktree, [...trees, head]);
  }
  if (edited.length > 0) notes.push(`the changes to ${abridged(edited, NAMED_FILES)} are left as they are`);
  await updateSubmodules(host, worktree).catch((error) => notes.push(`a submodule is not back: ${summaryOf(error)}`));

  const copy = await commitOf(host, worktree, `refs/remotes/${rewrite.remote}/${branch}`);
  if (copy && copy !== rewrite.remote_sha) {
    const before = rewrite.remote_sha ? ` from ${shortSha(rewrite.remote_sha)}` : "";
    notes.push(`${rewrite.remote}/${branch} has moved${before} to ${shortSha(copy)}`);
  }
  await eraseFromReflog(host, task, rewrite, copy);
  forgetRewrite(host, task);
  return notes;
}

/** A roll-back that keeps failing is tried at every poll, and must not add the same ref each time. */
async function saveOnce({ host, repoPath }: ProjectContext, task: Task, rewrite: Rewrite): Promise<string> {
  const { branch, worktree_path: worktree } = task;
  const newest = ["for-each-ref", "--count=1", "--sort=-refname", "--format=%(refname)", `${TRASH_REFS}/${branch}/*`];
  const previous = await git(host, repoPath, newest);
  // The attempt may have pushed over the remote's tip, which can hold commits that the old tip lacks.
  const [saved, ...inner] = await saveToTrash(host, { repoPath, worktree, branch, alsoKeep: rewrite.remote_sha });
  const ref = saved?.ref ?? "";
  // The commit of the staged files is made anew each time, so the parents are compared by what they hold.
  const contentOf = (name: string): Promise<string> =>
    git(host, repoPath, ["log", "--no-walk=unsorted", "--no-show-signature", "--format=%T %P", `${name}^@`, "--"])
      .then(async (parents) => parents + await git(host, repoPath, ["rev-parse", `${name}^{tree}`]));
  if (!previous || inner.length > 0 || await contentOf(previous) !== await contentOf(ref)) return ref;
  await git(host, repoPath, ["update-ref", "-d", ref]);
  return previous;
}

/** Gives up the state of an operation that was killed while writing it, and that git therefore cannot abort. */
async function quit(host: Host, task: Task, operation: string, save: () => Promise<void>): Promise<void> {
  await save();
  // In this order, so that a checkout that fails leaves the operation to be recognised by the next try.
  await git(host, task.worktree_path, ["checkout", "--quiet", "--force", task.branch, "--"]);
  await git(host, task.worktree_path, [operation, "--quit"]);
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
