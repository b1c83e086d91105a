import { reachForge } from "../forges/forge.ts";
import { wordsOf } from "../forges/words.ts";
import { git, tryGit } from "../git/git.ts";
import { pushWithLease } from "../git/push_with_lease.ts";
import { summaryOf } from "../platform/errors.ts";
import type { Host } from "../platform/host.ts";
import type { Run } from "../runs/run.ts";
import type { SessionObserver, SessionOutcome } from "../runtimes/runtime.ts";
import { precommitCheck } from "../tasks/precommit_check.ts";
import type { ProjectContext } from "../tasks/project_context.ts";
import type { Task, YoloRound } from "../tasks/task.ts";
import { saveTask } from "../tasks/task_store.ts";
import { transition } from "../tasks/transition.ts";
import { checkConsent, checkForge, checkRound, refuse } from "./obstacles.ts";
import { plainGit } from "./plain_git.ts";
import { hasAnswered, type StepSession, withRound } from "./step.ts";
import { parseWording, type Wording } from "./wording.ts";
import { worktreeTree } from "./worktree_tree.ts";

/** Has yolo-commit word the verified change. PABLO's own code then commits, pushes and ships it. */
export async function superviseShipping(
  context: ProjectContext,
  run: Run,
  observer: SessionObserver,
  session: StepSession,
): Promise<SessionOutcome> {
  await withRound(context, run, (round, task) => checkRound(context, task, round));
  const outcome = await session({ ...context, host: await plainGit(context.host, run.worktree) }, observer);
  if (!hasAnswered(outcome, observer.signal)) return outcome;
  try {
    const wording = parseWording(outcome.answer);
    // The lock is held from the last check to the push, so `task:yolo off` comes wholly before or after.
    await withRound(context, run, (round, task) => ship(context, task, round, { wording, observer }));
    return outcome;
  } catch (error) {
    return { ...outcome, error: summaryOf(error) };
  }
}

async function ship(
  context: ProjectContext,
  task: Task,
  round: YoloRound,
  { wording, observer }: { wording: Wording; observer: SessionObserver },
): Promise<void> {
  const { host, project, repoPath } = context;
  const { branch, worktree_path: worktree } = task;
  const plain = await plainGit(host, worktree);
  const { request } = wordsOf(project);
  const { forge, at } = await reachForge(context);
  // Asked again, since the agents could have read what was written during the round.
  const pr = await checkForge(context, task);
  refuse(!pr && !forge.openDraft && `it cannot open a ${request} on this forge`);
  const facts = await precommitCheck(context, task);
  await checkRound(context, task, round);
  const tree = await worktreeTree(host, worktree);
  refuse(tree !== round.verified_tree && "the files changed after verify_command had passed");

  // In the primary checkout, where no relative path in git's settings leads to a file of the writer's.
  const commit = await commitTree(plain, repoPath, { tree, parent: round.base, message: wording.message });
  await git(plain, worktree, ["read-tree", "--reset", commit]);
  await git(plain, worktree, ["update-ref", "-m", "pablo yolo", `refs/heads/${branch}`, commit, round.base]);
  round.commit = commit;
  saveTask(host, task);

  await checkConsent(context, task, round);
  refuse(observer.signal.aborted && "its agent was stopped");
  const result = await pushWithLease(plain, repoPath, { remote: facts.push_remote, branch });
  refuse(result === "lease-failed" && "someone else has pushed to the branch, so the commit was not pushed");
  round.pushed_to = facts.push_remote;
  if (round.failure) task.yolo_failures = [...task.yolo_failures ?? [], round.failure];
  saveTask(host, task);
  observer.onProgress(`Pushed ${commit} to ${facts.push_remote}`);

  if (!pr && forge.openDraft) {
    const { title, description: body } = wording;
    const { base_branch: base, head, fork } = facts;
    task.pr_number = await forge.openDraft(at, { base, branch, head, fork, title, body });
    saveTask(host, task);
  }
  const shipped = { ...task, yolo_round: { ...round, reached: "shipped" as const } };
  Object.assign(task, (await transition(context, shipped, "draft", { by: "command" })).task);
}

async function commitTree(
  host: Host,
  cwd: string,
  { tree, parent, message }: { tree: string; parent: string; message: string },
): Promise<string> {
  const signs = await tryGit(host, cwd, ["config", "--type=bool", "commit.gpgSign"]) === "true";
  return await git(host, cwd, ["commit-tree", ...signs ? ["-S"] : [], "-p", parent, tree], { stdin: `${message}\n` });
}
