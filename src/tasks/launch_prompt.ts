import type { AnalystName } from "../domain/agent_name.ts";
import type { Task } from "./task.ts";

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

/** What an analyst is asked, before the pre-fetched context. */
export function launchPrompt(task: Task, agent: AnalystName): string {
  return PROMPTS[agent](task);
}

/** The link names the repository, which in a fork or a mirror is not the one that gh would pick. */
function pullRequestOf({ pr_number: number, cached }: Task): string {
  return `pull request #${number}${cached?.pr?.url ? ` (${cached.pr.url})` : ""}`;
}
