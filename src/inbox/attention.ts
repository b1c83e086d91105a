import type { Project } from "../config/project.ts";
import { isAnalyst, isScript, isYoloAgent, RESOLVER } from "../domain/agent_name.ts";
import { FORGES } from "../forges/registry.ts";
import { wordsOf } from "../forges/words.ts";
import { shellQuote } from "../platform/shell_quote.ts";
import { hasFailed } from "../runs/run.ts";
import { launchesIn, STATES } from "../tasks/states.ts";
import type { AgentCounts, Cache, Task } from "../tasks/task.ts";
import { latestAgentRun, type TaskRun } from "../tasks/task_runs.ts";
import type { StackPlace } from "./stacks.ts";

export interface Attention {
  reason: string;
  command: string;
}

export interface Situation {
  task: Task;
  project: Project;
  runs: readonly TaskRun[];
  agents: AgentCounts;
  /** Whether another project has a task of the same branch, so that commands need `--project`. */
  isAmbiguous: boolean;
  stack?: StackPlace | null;
  /** Whether a work session is open. It costs a look at the disk, so it is asked only of a task with a plan. */
  isWorkedOn?(): boolean;
}

/** Why the task needs the user now, and the command to run next. Null while it waits on an agent or someone else. */
export function attentionOf(situation: Situation): Attention | null {
  const { task, project, agents, isAmbiguous } = situation;
  if (agents.running + agents.queued > 0) return null;
  const pablo: CommandFor = (...words) =>
    shellQuote("pablo", ...words, ...(isAmbiguous ? ["--project", project.name] : []), task.branch);
  if (task.merged) {
    return task.close_blocked ? { reason: `merged, but ${task.close_blocked}`, command: pablo("task:close") } : null;
  }
  const stop = yoloStop(situation, pablo);
  if (stop) return stop;
  const failure = failedRun(situation, pablo);
  const need = failure && !isLeftBehind(situation)
    ? failure
    : resolverDoubt(situation, pablo) ?? strayBase(situation) ?? unshippedWork(situation, pablo) ??
      readyPlan(situation, pablo) ?? pullRequestNeed(situation, pablo) ?? failure;
  const error = isFollowed(task) ? task.cached?.forge_error : undefined;
  if (!error) return need;
  return need ? { ...need, reason: `${need.reason}; ${error}` } : { reason: error, command: "pablo doctor" };
}

const READY_TO_MERGE = "approved and green: ready to merge";

type CommandFor = (...words: string[]) => string;

/** It stands until another agent runs, or the task moves on. */
function yoloStop({ task, runs }: Situation, pablo: CommandFor): Attention | null {
  const { yolo_stopped: stop, yolo_round: round, state } = task;
  const latest = latestAgentRun(runs);
  if (!latest) return null;
  const command = pablo(isYoloAgent(latest.agent) ? "agent:logs" : "task:plan");
  if (stop?.state === state && stop.run_id === latest.run_id) {
    return { reason: `yolo stopped: ${stop.reason}`, command };
  }
  const isCutOff = task.yolo_step && round?.runs.at(-1) === latest.run_id && round.state === state;
  return isCutOff ? { reason: "yolo stopped: its round was interrupted", command } : null;
}

function failedRun({ task, runs }: Situation, pablo: CommandFor): Attention | null {
  const script = task.state === "in-progress" ? runs.find(({ agent }) => isScript(agent)) : undefined;
  const run = [latestAgentRun(runs), script].find((candidate) => candidate && hasFailed(candidate.status));
  if (!run || isYoloAgent(run.agent)) return null;
  return {
    reason: `${run.agent} ${run.status === "failed" ? "failed" : "timed out"}`,
    command: launchesIn(task.state, run.agent) ? pablo("task:relaunch", `--only=${run.agent}`) : pablo("agent:logs"),
  };
}

/** The failure of an earlier state's analyst must not hide what the task needs now. */
function isLeftBehind({ task, runs }: Situation): boolean {
  const latest = latestAgentRun(runs);
  return latest !== undefined && hasFailed(latest.status) && isAnalyst(latest.agent) &&
    !launchesIn(task.state, latest.agent);
}

function resolverDoubt({ task: { resolver_doubt: doubt } }: Situation, pablo: CommandFor): Attention | null {
  return doubt
    ? { reason: `the resolver asks for another look: ${doubt}`, command: pablo("task:plan", "--agent", RESOLVER) }
    : null;
}

function strayBase({ task: { cached }, project, stack }: Situation): Attention | null {
  if (!stack?.waits_on_parent || !cached?.pr || (cached.other_base ?? stack.parent) === stack.parent) return null;
  return {
    reason: `the ${wordsOf(project).request} is against ${cached.other_base}, not ${stack.parent}`,
    command: shellQuote(...FORGES[project.repo.forge].openCommand(cached.pr)),
  };
}

function unshippedWork({ task }: Situation, pablo: CommandFor): Attention | null {
  const { state, head_sha: head, cached } = task;
  if (cached?.pr?.state !== "open" && cached?.pr?.state !== "draft") return null;
  // In ci-red the poller follows a push by itself, and a head that a sync pushed is not the user's work.
  const awaitsShipping = state === "in-progress" || STATES[state].draftsAfterPlan;
  const hasNewHead = head && head !== task.state_entered_sha && head !== task.last_sync?.new_sha;
  const knowsEntryHead = state === "in-progress" || task.state_entered_sha;
  if (!awaitsShipping || !hasNewHead || !knowsEntryHead) return null;
  return { reason: "pushed, but not shipped", command: pablo("task:state", "draft") };
}

function readyPlan({ task, runs, agents, isWorkedOn }: Situation, pablo: CommandFor): Attention | null {
  const [agent] = STATES[task.state].launches ?? [];
  const isNoLongerRed = task.state === "ci-red" && (task.cached?.ci === "pending" || task.cached?.ci === "blocked");
  if (!agent || isNoLongerRed) return null;
  const latest = runs.findLast((run) => run.agent === agent);
  if (latest?.status === "succeeded") {
    if (task.work_session?.plans.includes(latest.run_id)) {
      return isWorkedOn?.() ? null : { reason: "your work is not shipped yet", command: pablo("task:work") };
    }
    const choice = latestAgentRun(runs)?.agent === agent ? [] : ["--agent", agent];
    return { reason: `${agent} has a plan`, command: pablo("task:plan", ...choice) };
  }
  if (agents.waiting > 0) return { reason: "a session is waiting", command: pablo("agent:resume") };
  // Nobody else will move a task on from these states.
  if (task.state === "in-progress") return null;
  return { reason: `${agent} has no plan`, command: pablo("task:relaunch") };
}

function isFollowed({ state }: Task): boolean {
  return state !== "waiting" && state !== "closed";
}

function pullRequestNeed({ task, project, stack }: Situation, pablo: CommandFor): Attention | null {
  const { state, cached } = task;
  if (!cached?.pr || !isFollowed(task)) return null;
  const view = shellQuote(...FORGES[project.repo.forge].openCommand(cached.pr));
  const toRead = (reason: string): Attention => ({ reason, command: view });
  const isRed = cached.ci === "red" && !task.ci_ignored;
  if (cached.ci === "blocked") {
    if (cached.ci_awaits) return toRead(`checks are blocked: ${cached.ci_awaits}`);
    return { reason: "checks are blocked", command: pablo("task:retrigger-ci") };
  }
  if (isRed && state === "needs-testing") return { reason: "CI is red", command: pablo("task:state", "ci-red") };
  if (cached.conflicting) {
    return {
      reason: `the ${wordsOf(project).request} conflicts`,
      command: shellQuote("pablo", "sync:run", project.name, "--apply"),
    };
  }
  if (cached.qa_failed) return { reason: "QA failed", command: pablo("task:state", "testing-failed") };
  // A review moves a task only once. If it still asks for changes after the fix was shipped, only this tells the user.
  if (cached.review === "changes" && !cached.asked_again) return toRead("changes are requested");
  if (cached.commented) return toRead("a comment to read");
  if (cached.earlier_requests?.length) {
    const reason = `an earlier request for changes by ${cached.earlier_requests.join(", ")} stands`;
    return { reason, command: pablo("task:ask-review") };
  }
  if (cached.undone_merge) return toRead(cached.undone_merge);
  if (cached.pr.draft && ["waiting-review", "approved", "needs-testing"].includes(state)) {
    return { reason: `the ${wordsOf(project).request} is a draft`, command: pablo("task:state", "draft") };
  }
  const reason = state === "approved" && !project.testing.enabled ? mergeNeed(cached, task.ci_ignored) : null;
  // Merged now, it would land in its parent's branch.
  if (reason === READY_TO_MERGE && stack?.waits_on_parent) return null;
  return reason === null ? null : toRead(reason);
}

function mergeNeed(
  { review, ci, merge_blockers: blockers, in_merge_queue: isQueued }: Cache,
  skipsCi: boolean,
): string | null {
  if (isQueued) return null;
  if (review === "none" || review === "changes") return "no approval stands";
  if (ci !== "green" && !(ci === "red" && skipsCi)) return null;
  if (blockers?.length) return `approved, but ${blockers.join(", and ")}`;
  if (ci === "red") return "approved, but CI is red";
  return blockers ? READY_TO_MERGE : "approved and green; the forge has not said if it would merge";
}
