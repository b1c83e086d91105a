import { join } from "node:path";
import { isAnalyst, isScript, YOLO_COMMIT, YOLO_IMPLEMENT } from "../domain/agent_name.ts";
import { currentChecks } from "../forges/checks.ts";
import type { PullRequest } from "../forges/pull_request.ts";
import { git } from "../git/git.ts";
import { summaryOf } from "../platform/errors.ts";
import { hasFailed, isFinal, type Run } from "../runs/run.ts";
import { readPlan, runFolder } from "../runs/run_store.ts";
import { findSandbox } from "../sandbox/open_sandbox.ts";
import { layersFolder } from "../sandbox/spec.ts";
import { worktreeObstacle } from "../sync/obstacles.ts";
import { endYoloRound } from "../tasks/agents/end_yolo_round.ts";
import { type AgentPlan, planOf } from "../tasks/agents/plan.ts";
import { sandboxSettings } from "../tasks/agents/run_sandbox.ts";
import { fireLaunch, noteLaunch } from "../tasks/launch.ts";
import { precommitCheck } from "../tasks/precommit_check.ts";
import type { ProjectContext } from "../tasks/project_context.ts";
import { launchesIn, STATES } from "../tasks/states.ts";
import type { Task, YoloRound } from "../tasks/task.ts";
import { latestAgentRun, runsOf } from "../tasks/task_runs.ts";
import { saveTask } from "../tasks/task_store.ts";
import { isYolo, noteYoloStop } from "../tasks/yolo_round.ts";
import { checkForge, checkRound, checkUntouched, refuse } from "./obstacles.ts";
import { commitPrompt, implementPrompt, mendPrompt } from "./prompts.ts";
import { markSettings } from "./protected_files.ts";
import { worktreeTree } from "./worktree_tree.ts";

/** Launches what follows a run that has just been reported. The caller holds the task's lock. */
export async function advanceYolo(context: ProjectContext, task: Task, run: Run): Promise<void> {
  if (run.status !== "succeeded") return;
  const round = task.yolo_round;
  if (task.yolo_step && round?.runs.at(-1) === run.run_id) return await continueRound(context, task, round, run);
  if (!isYolo(task, context.project) || !launchesIn(task.state, run.agent)) return;
  // A plan waits for the startup script, but running that script again does not repeat a round.
  if (!isScript(run.agent) || !round) await beginRound(context, task);
}

/** Begins a round on the plan of the task's state, or notes why not. With no plan, or a live run, it does nothing. */
export async function beginRound(context: ProjectContext, task: Task): Promise<void> {
  const { host } = context;
  const analyst = STATES[task.state].launches?.find(isAnalyst);
  const plan = analyst && planOf(host, task, analyst);
  const runs = runsOf(host, task);
  if (!plan?.plan || runs.some(({ status }) => !isFinal(status))) return;
  try {
    const isUnprepared = task.state === "in-progress" &&
      runs.some((run) => isScript(run.agent) && hasFailed(run.status));
    refuse(isUnprepared && "the startup script failed");
    refuse(plan.missing_sections.length > 0 && "the plan is incomplete");
    const round = await admitRound(context, task, plan);
    task.yolo_round = round;
    task.yolo_rounds = round.number;
    launchStep(context, task, round, "implement", implementPrompt(plan));
  } catch (error) {
    noteYoloStop(task, latestAgentRun(runsOf(host, task))?.run_id ?? "", summaryOf(error));
    saveTask(host, task);
  }
}

async function admitRound(context: ProjectContext, task: Task, plan: AgentPlan): Promise<YoloRound> {
  const { host, project } = context;
  const worktree = task.worktree_path;
  const { max_rounds: limit } = project.yolo;
  refuse((task.yolo_rounds ?? 0) >= limit && `the rounds are used up (yolo.max_rounds is ${limit})`);
  refuse(!project.verify_command && "the project has no verify_command, and nothing is shipped untested");
  refuse(task.branch === project.repo.primary_branch && "the task is on the primary branch");
  refuse(await worktreeObstacle(context, task));
  await checkUntouched(context, task);
  const [base = "", baseTree] = (await git(host, worktree, ["rev-parse", "HEAD", "HEAD^{tree}"])).split("\n");
  refuse(await worktreeTree(host, worktree) !== baseTree && "the worktree's files differ from its last commit");
  const round: YoloRound = {
    number: (task.yolo_rounds ?? 0) + 1,
    plan_run: plan.run_id,
    state: task.state,
    base,
    settings: await markSettings(host, worktree),
    runs: [],
    reached: "launched",
  };
  await checkRound(context, task, round);
  const folder = join(layersFolder(runFolder(host, plan.run_id)), "yolo");
  const sandbox = await findSandbox(host, sandboxSettings(project), { mode: "writer", worktree, folder });
  refuse("why" in sandbox && `it needs the sandbox, but ${sandbox.why}`);
  round.failure = failureOf(context, task, await checkForge(context, task));
  refuse(
    round.failure && task.yolo_failures?.includes(round.failure) && `the same failure came back: ${round.failure}`,
  );
  return round;
}

/** What the round is to mend, in words that are the same if it comes back. */
function failureOf({ project }: ProjectContext, task: Task, pr: PullRequest | null): string | undefined {
  if (task.state === "testing-failed") return "QA";
  if (task.state !== "ci-red") return undefined;
  const failed = currentChecks(pr?.checks ?? [], project.ci.ignore_checks).filter(({ outcome }) =>
    outcome === "failed"
  );
  return [...new Set(failed.map(({ name }) => name))].sort().join(", ") || "CI";
}

async function continueRound(context: ProjectContext, task: Task, round: YoloRound, run: Run): Promise<void> {
  const { host, project } = context;
  const command = project.verify_command ?? "";
  try {
    await checkRound(context, task, round);
    if (round.reached === "verified") {
      const prompt = commitPrompt(task, await precommitCheck(context, task), command, readPlan(host, run.run_id) ?? "");
      return launchStep(context, task, round, "commit", prompt);
    }
    const prompt = mendPrompt(readPlan(host, round.plan_run) ?? "", command, round.verify_output ?? "");
    round.verify_output = undefined;
    launchStep(context, task, round, "mend", prompt);
  } catch (error) {
    endYoloRound(host, task, { ...run, run_id: round.runs.at(-1) ?? "", status: "failed", error: summaryOf(error) });
    saveTask(host, task);
  }
}

function launchStep(
  context: ProjectContext,
  task: Task,
  round: YoloRound,
  step: NonNullable<Task["yolo_step"]>,
  prompt: string,
): void {
  const agent = step === "commit" ? YOLO_COMMIT : YOLO_IMPLEMENT;
  round.runs.push(noteLaunch(context, task, agent).run_id ?? "");
  task.yolo_step = step;
  task.yolo_stopped = undefined;
  saveTask(context.host, task);
  fireLaunch(context, task, agent, { prompt });
}
