import { FALLBACK_BACKEND } from "../backends/registry.ts";
import { AGENTS, type AnalystName, isAnalyst, isScript, type LaunchName } from "../domain/agent_name.ts";
import type { PullRequest } from "../forges/pull_request.ts";
import { wordsOfLink } from "../forges/words.ts";
import { timestamp } from "../platform/clock.ts";
import type { Host } from "../platform/host.ts";
import { isFinal, newRunId } from "../runs/run.ts";
import { logRunFinished } from "../runs/run_analytics.ts";
import { createRun, isSupervised, readRun, readStoredRun, saveRun } from "../runs/run_store.ts";
import { saveSeenChecks } from "../runs/seen_checks.ts";
import { startRun } from "../runs/start_run.ts";
import type { ProjectContext } from "./project_context.ts";
import type { Launch, Task } from "./task.ts";

/** What an analyst is asked, before the pre-fetched context. */
const PROMPTS: Record<AnalystName, (task: Task) => string> = {
  "task-analyst": ({ issue, prompt, summary, branch }) =>
    issue
      ? `Analyse issue ${issue.key} and plan the work: ${issue.url}` +
        (prompt ? `\n\nFurther instructions from the user:\n${prompt}` : "")
      : `This task has no issue. Analyse the user's request and plan the work:\n\n${prompt ?? summary ?? branch}`,
  "ci-analyst": (task) => `CI is failing on ${pullRequestOf(task)}. Find out why, and plan the fix.`,
  "pr-feedback": (task) => `Reviews await an answer on ${pullRequestOf(task)}. Turn them into a fix plan.`,
  "task-feedback": (task) =>
    `QA failed ${task.issue ? `issue ${task.issue.key}, delivered by ` : ""}${pullRequestOf(task)}. ` +
    "Analyse the feedback and plan the fix.",
};

/**
 * Notes a launch on the record. The caller saves the record and only then calls {@link fireLaunch}: a crash in between
 * leaves an unstarted launch, which a poll fires again, and never a second agent for the same event.
 */
export function noteLaunch({ host, config }: ProjectContext, task: Task, agent: LaunchName): Launch {
  const replaced = task.agent_launches[agent];
  if (replaced?.run_id && !replaced.finished_at) logUnreportedEnd(host, replaced.run_id);
  return task.agent_launches[agent] = {
    launched_at: timestamp(host.now()),
    attempts: 1,
    finished_at: null,
    run_id: newRunId(host.now()),
    reported: false,
    ade: AGENTS[agent].headless ? FALLBACK_BACKEND : config.setting("agent_backend"),
    runtime: isScript(agent) ? undefined : config.setting("agent_runtime"),
    state: task.state,
  };
}

/** Writes the noted launch's run folder, unless it is there, and starts its supervisor. It does not wait. */
export function fireLaunch(
  context: ProjectContext,
  task: Task,
  agent: LaunchName,
  { prompt, pullRequest }: { prompt?: string; pullRequest?: PullRequest | null } = {},
): void {
  const { host, config, project } = context;
  const launch = task.agent_launches[agent];
  if (!launch?.run_id) throw new Error(`No launch of ${agent} was noted`);
  const run = readStoredRun(host, launch.run_id) ?? createRun(host, {
    run_id: launch.run_id,
    project: task.project,
    branch: task.branch,
    worktree: task.worktree_path,
    agent,
    runtime: isScript(agent) ? null : config.setting("agent_runtime"),
    backend: launch.ade ?? FALLBACK_BACKEND,
    model: isScript(agent) ? null : project.models[agent],
  }, prompt ?? (isAnalyst(agent) ? PROMPTS[agent](task) : ""));
  if (pullRequest && AGENTS[agent].context === "failed-checks") saveSeenChecks(host, run.run_id, pullRequest);
  startRun(host, run);
}

/** Polls see only an agent's latest launch. If the supervisor of the one being replaced died, its end is logged now. */
function logUnreportedEnd(host: Host, runId: string): void {
  const run = readRun(host, runId);
  if (!run || !isFinal(run.status) || isSupervised(host, runId)) return;
  const ended = { ...run, finished_at: run.finished_at ?? timestamp(host.now()) };
  saveRun(host, ended);
  logRunFinished(host, ended);
}

/** The link names the repository, which in a fork or a mirror is not the one that the forge's tool would pick. */
function pullRequestOf({ pr_number: number, cached }: Task): string {
  const url = cached?.pr?.url;
  return `${wordsOfLink(url).numbered(number)}${url ? ` (${url})` : ""}`;
}
