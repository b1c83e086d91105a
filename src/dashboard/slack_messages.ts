import pMap from "p-map";
import type { Config } from "../config/config.ts";
import { issueReference } from "../domain/issue_reference.ts";
import type { StateName } from "../domain/state_name.ts";
import type { PullRequest } from "../forges/pull_request.ts";
import { wordsOfLink } from "../forges/words.ts";
import { summaryOf } from "../platform/errors.ts";
import type { Host } from "../platform/host.ts";
import { type ProjectContext, projectContext } from "../tasks/project_context.ts";
import type { Task } from "../tasks/task.ts";
import { fetchSnapshots, subjectOf } from "../tasks/task_pull_request.ts";
import { listTasks } from "../tasks/task_store.ts";

export interface SlackMessage {
  title: string;
  /** Empty when no task belongs in it. */
  text: string;
  /** Tasks that may belong in it, but whose pull request could not be read. */
  failures: string[];
}

type Finding = { task: Task } & ({ pullRequest: PullRequest } | { error: string });

const LISTS: readonly { title: string; state: StateName }[] = [
  { title: "Waiting for review", state: "waiting-review" },
  { title: "Ready for testing", state: "needs-testing" },
];
const PROJECTS_AT_ONCE = 4;

/** Asks the forge once per project. Nothing is saved or sent. */
export async function slackMessages(host: Host, config: Config): Promise<SlackMessage[]> {
  const findings = await pMap(
    config.projects,
    (project) => findPullRequests(projectContext(host, config, project)),
    { concurrency: PROJECTS_AT_ONCE },
  );
  return LISTS.map(({ title, state }) => {
    const listed = findings.flat().filter(({ task }) => task.state === state);
    const byProject = Map.groupBy(listed.filter((finding) => "pullRequest" in finding), ({ task }) => task.project);
    const blocks = Array.from(byProject, ([project, found]) => [`*${project}*`, ...found.map(lineOf)].join("\n"));
    const failures = listed.filter((finding) => "error" in finding)
      .map(({ task, error }) => `${task.project}/${task.branch} is left out: ${error}`)
      .concat(config.broken.map(({ error }) => `A project is left out: ${error}`));
    return { title, text: blocks.join("\n\n"), failures };
  });
}

async function findPullRequests(context: ProjectContext): Promise<Finding[]> {
  const tasks = listTasks(context.host, context.project.name).filter((task) =>
    LISTS.some(({ state }) => state === task.state)
  );
  if (tasks.length === 0) return [];
  try {
    const snapshots = await fetchSnapshots(context, tasks.map((task) => subjectOf(task)));
    return tasks.flatMap((task): Finding[] => {
      const answer = snapshots.get(task.branch)?.pullRequest;
      if (!answer?.known) return [{ task, error: answer?.error ?? "the forge did not answer" }];
      // One that was merged or closed since the last poll needs nobody's time.
      return answer.value?.state === "open" ? [{ task, pullRequest: answer.value }] : [];
    });
  } catch (error) {
    return tasks.map((task) => ({ task, error: summaryOf(error) }));
  }
}

function lineOf({ task: { issue }, pullRequest }: { task: Task; pullRequest: PullRequest }): string {
  const number = wordsOfLink(pullRequest.url).reference(pullRequest.number);
  const subject = issue ? `${issueReference(issue)} ${issue.title}` : `${number} ${pullRequest.title}`;
  return `• ${pullRequest.url} ${subject}`;
}
