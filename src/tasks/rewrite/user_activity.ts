import { join } from "node:path";
import { reflogOf } from "../../git/history.ts";
import { currentBranch } from "../../git/refs.ts";
import { changedFiles, gitDirOf, operationInProgress } from "../../git/worktree_status.ts";
import { SECOND_MS } from "../../platform/clock.ts";
import { readText, unlessAbsent } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { runFile } from "../../runs/run_store.ts";
import type { Rewrite, Task } from "../task.ts";
import { reflogTag } from "./rewrite_host.ts";

const HEARTBEAT_MS = SECOND_MS / 2;
/** Allows for one missed sign of life, and for an agent that writes on for a moment after its supervisor died. */
const HEARTBEAT_SLACK_MS = 2 * SECOND_MS;
/** Git writes one of these after the files of each step, whether the step ends well or in a conflict. */
const WRITTEN_LAST = ["logs/HEAD", "MERGE_HEAD", "REBASE_HEAD"];

/** Whether anyone else has moved HEAD or begun an operation in the worktree since the rewrite began. */
export async function hasUserMoved(host: Host, task: Task, rewrite: Rewrite): Promise<boolean> {
  const worktree = task.worktree_path;
  const entries = await reflogOf(host, worktree, "HEAD");
  const newestForeign = entries.find(({ text }) => !text.includes(reflogTag(rewrite)));
  if ((newestForeign?.text ?? "") !== rewrite.began_after) return true;
  // A merge or a pick that stops on a conflict leaves no reflog entry.
  const operation = await operationInProgress(host, worktree);
  if (operation === null) return await currentBranch(host, worktree) !== task.branch;
  const read = async (name: string): Promise<string> =>
    readText(join(await gitDirOf(host, worktree), name))?.trim() ?? "";
  if (operation === "rebase") return await read("rebase-merge/head-name") !== `refs/heads/${task.branch}`;
  if (operation !== "merge") return true;
  // The resolver may have named the target by a ref that has moved on.
  return rewrite.run_id === null && ![rewrite.target_sha, rewrite.remote_sha].includes(await read("MERGE_HEAD"));
}

/** Whether an uncommitted file is younger than the last sign of life of whoever was rewriting. */
export async function hasUserEdited(host: Host, task: Task, { run_id: runId }: Rewrite): Promise<boolean> {
  const worktree = task.worktree_path;
  const gitDir = await gitDirOf(host, worktree);
  const lastAlive = runId
    ? modifiedAt(runFile(host, runId, "claim")) + HEARTBEAT_SLACK_MS
    : Math.max(...WRITTEN_LAST.map((name) => modifiedAt(join(gitDir, name))));
  return (await changedFiles(host, worktree)).some(({ path }) => modifiedAt(join(worktree, path)) > lastAlive);
}

/** Keeps a record of when the run was last alive, by which its edits are later told from the user's. */
export function startHeartbeat(host: Host, runId: string): Disposable {
  const beat = (): void => {
    unlessAbsent(() => Deno.utimeSync(runFile(host, runId, "claim"), new Date(), new Date()));
  };
  beat();
  const timer = setInterval(beat, HEARTBEAT_MS);
  return { [Symbol.dispose]: () => clearInterval(timer) };
}

function modifiedAt(path: string): number {
  const info = unlessAbsent(() => Deno.lstatSync(path));
  return info && !info.isDirectory ? info.mtime?.getTime() ?? 0 : 0;
}
