import { fetchCommonHistory, fetchRemote } from "../git/fetch_remote.ts";
import { git } from "../git/git.ts";
import { isAncestor, shortSha } from "../git/history.ts";
import type { WorktreeMove } from "../git/ignored_in_the_way.ts";
import { commitOf, currentBranch, findCheckout, listRemotes } from "../git/refs.ts";
import { finishRepair, moveWorktree } from "../git/repair_checkout.ts";
import { updateSubmodules } from "../git/update_submodules.ts";
import { operationInProgress } from "../git/worktree_status.ts";
import { PabloError } from "../platform/errors.ts";
import { realPath } from "../platform/files.ts";
import { primaryTarget } from "../tasks/find_target.ts";
import type { ProjectContext } from "../tasks/project_context.ts";
import { filesAtRisk } from "./obstacles.ts";

const ICONS = {
  updated: "💚",
  "up-to-date": "💚",
  "would-update": "🔄",
  missing: "⏭️",
  busy: "⏭️",
  dirty: "📝",
  ahead: "⏭️",
  "other-branch": "⏭️",
  "checked-out-elsewhere": "⏭️",
};

export interface MainUpdate {
  result: keyof typeof ICONS;
  detail: string;
}

export function describeMainUpdate({ result, detail }: MainUpdate): string {
  return `${ICONS[result]} primary checkout ${result}${detail && ` — ${detail}`}`;
}

/** Fast-forwards the primary checkout, unless anything of the user's is in the way. A dry run still fetches. */
export async function updateMain(context: ProjectContext, { dryRun }: { dryRun: boolean }): Promise<MainUpdate> {
  const { host, project, repoPath } = context;
  const { primary_branch: primary, primary_remote: remote } = project.repo;
  if ((await findCheckout(host, repoPath))?.root !== realPath(repoPath)) {
    return { result: "missing", detail: `"${repoPath}" is not a git checkout` };
  }
  if (!dryRun) await finishRepair(host, repoPath);
  const inUse = await useOf(context, []);
  if (inUse) return inUse;

  const hasRemote = (await listRemotes(host, repoPath)).includes(remote);
  if (hasRemote) await fetchRemote(host, repoPath, remote, { branches: [primary] });
  const upstream = `refs/remotes/${remote}/${primary}`;
  const { sha: latest, remark } = await primaryTarget(context);
  if (remark) {
    throw new PabloError(`Cannot update "${repoPath}": there is no ${remote}/${primary}`, {
      hint: `Push it, or set main_update.enabled: false in ${project.file}.`,
    });
  }
  const local = await commitOf(host, repoPath, `refs/heads/${primary}`);
  if (local) await fetchCommonHistory(host, repoPath, remote, { target: latest, tips: [local] });
  if (local && !await isAncestor(host, repoPath, local, latest)) {
    return { result: "ahead", detail: `${primary} has commits that ${remote} lacks` };
  }
  const branch = await currentBranch(host, repoPath);
  const mustSwitch = branch !== primary;
  if (!mustSwitch && local === latest) return { result: "up-to-date", detail: "" };
  const moves = [...(mustSwitch && local ? [local] : []), latest].map((commit): WorktreeMove => ({
    kind: "checkout",
    commit,
  }));
  // Asked again, since the fetch took time.
  const obstacle = (mustSwitch ? await switchObstacle(context, branch) : null) ?? await useOf(context, moves);
  if (obstacle) return obstacle;

  const detail = `${mustSwitch ? `from ${branch ?? "a detached HEAD"} to ` : ""}${primary} at ${shortSha(latest)}`;
  if (dryRun) return { result: "would-update", detail };
  const carefully = ["--quiet", "--no-overwrite-ignore"];
  const destination = local ? [primary, "--"] : ["--track", "-b", primary, upstream];
  await moveWorktree(host, repoPath, moves.map(({ commit }) => commit), async () => {
    if (mustSwitch) await git(host, repoPath, ["checkout", ...carefully, ...destination]);
    await git(host, repoPath, ["merge", ...carefully, "--ff-only", "--no-squash", "--no-autostash", latest]);
  });
  await updateSubmodules(host, repoPath, { init: false });
  return { result: "updated", detail };
}

async function useOf({ host, repoPath }: ProjectContext, moves: readonly WorktreeMove[]): Promise<MainUpdate | null> {
  const operation = await operationInProgress(host, repoPath);
  if (operation) return { result: "busy", detail: `a ${operation} is in progress` };
  const atRisk = await filesAtRisk(host, repoPath, moves);
  return atRisk ? { result: "dirty", detail: atRisk } : null;
}

async function switchObstacle(context: ProjectContext, branch: string | null): Promise<MainUpdate | null> {
  const { host, project, repoPath } = context;
  const primary = project.repo.primary_branch;
  const place = branch === null ? "a detached HEAD" : `branch "${branch}"`;
  if (!project.main_update.switch_branch) return { result: "other-branch", detail: `it is on ${place}` };
  if (await git(host, repoPath, ["rev-list", "-1", "HEAD", "--not", "--remotes"])) {
    return { result: "ahead", detail: `it is on ${place}, with commits that are not pushed` };
  }
  const holder = await git(host, repoPath, ["for-each-ref", "--format=%(worktreepath)", `refs/heads/${primary}`]);
  return holder ? { result: "checked-out-elsewhere", detail: `${primary} is checked out in "${holder}"` } : null;
}
