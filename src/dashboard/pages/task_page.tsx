import type { FC } from "hono/jsx";
import { describeSkipped, readLog } from "../../analytics/read_log.ts";
import { taskHistory } from "../../analytics/task_history.ts";
import { issueReference } from "../../domain/issue_reference.ts";
import { buildInbox, type InboxRow } from "../../inbox/inbox.ts";
import { describeStack } from "../../inbox/stacks.ts";
import { shellQuote } from "../../platform/shell_quote.ts";
import { planOf } from "../../tasks/agents/plan.ts";
import { Banners } from "../board/banners.tsx";
import { CdCommand, Command, OutsideLink } from "../components/controls.tsx";
import { Layout } from "../components/layout.tsx";
import { NextStep } from "../components/next_step.tsx";
import { Card, Notice, Warnings } from "../components/panels.tsx";
import { StateBadge, TaskMenu, titleOf } from "../components/task_parts.tsx";
import { Timeline } from "../components/timeline.tsx";
import { type TaskName, taskPath } from "../links.ts";
import { PatchCard } from "../task/patch_card.tsx";
import { PlanCard, RefusedCard } from "../task/plan_card.tsx";
import { ProgressCard } from "../task/progress_card.tsx";
import { PromptCard } from "../task/prompt_card.tsx";
import { FailingChecksCard, ReviewsCard } from "../task/pull_request_cards.tsx";
import { RunsCard } from "../task/runs_card.tsx";
import { runsOfLife } from "../task/runs_of_life.ts";
import { findTask, requireProject, type Visit } from "../visit.ts";
import { ClosedTaskPage } from "./closed_task_page.tsx";

export const TaskPage: FC<{ visit: Visit } & TaskName> = ({ visit, project, branch }) => {
  const { host, config } = visit;
  const task = findTask(visit, requireProject(visit, project), branch);
  const row = buildInbox(host, config, { project }).find(({ entry }) => entry.branch === branch);
  if (!task || !row || visit.query.close) return <ClosedTaskPage visit={visit} project={project} branch={branch} />;
  const plan = planOf(host, task);
  const runs = runsOfLife(host, task);
  const { tasks: [logged], skipped } = readLog(host, { projects: [project], branch });
  return (
    <Layout title={titleOf(row)} section="board" live>
      <Banners visit={visit} hasTasks only={project} />
      <Heading row={row} />
      <div class="columns">
        <div class="stack">
          {runs.map((run) => <ProgressCard run={run} />)}
          <FailingChecksCard cached={task.cached} />
          <ReviewsCard cached={task.cached} />
          <PlanCard plan={plan} />
          <PatchCard plan={plan} canApply />
          {plan && plan.denied.length > 0 && <RefusedCard denied={plan.denied} />}
          <PromptCard prompt={task.prompt} />
        </div>
        <div class="stack">
          <Card id="work" title="Work on it">
            <div class="card-body">
              <Command text={shellQuote("pablo", "task:work", "--project", project, branch)} />
              <CdCommand host={host} path={task.worktree_path} />
            </div>
          </Card>
          {runs.length > 0 && <RunsCard runs={runs} now={host.now()} canResume />}
          <Timeline history={taskHistory(logged ?? { project, branch, events: [] })} />
          <Warnings messages={skipped > 0 ? [describeSkipped(skipped)] : []} />
        </div>
      </div>
    </Layout>
  );
};

const Heading: FC<{ row: InboxRow }> = ({ row }) => {
  const { entry, cells } = row;
  // This page shows the plan, so it does not also tell the user to read it.
  const attention = entry.attention?.reason.endsWith(" has a plan") ? null : entry.attention;
  return (
    <>
      <div class="spread" id="heading">
        <div class="stack tight">
          <p class="muted">{cells.Project} · {cells.Task}</p>
          <h1>{titleOf(row)}</h1>
          <div class="inline facts">
            <StateBadge entry={entry} />
            <span class="muted">{cells.Since}</span>
            {entry.pr && <OutsideLink url={entry.pr.url}>{cells.PR}</OutsideLink>}
            {entry.issue && (
              <OutsideLink url={entry.issue.url}>
                Issue {issueReference(entry.issue)}
                {entry.tracker_status && `: ${entry.tracker_status}`}
              </OutsideLink>
            )}
            {entry.stack && (
              <a href={taskPath({ project: entry.project, branch: entry.stack.parent })}>
                {describeStack(entry.stack)}
              </a>
            )}
          </div>
        </div>
        <div>
          <TaskMenu entry={entry} class="button" />
        </div>
      </div>
      {attention && (
        <Notice tone={entry.agents.failed > 0 ? "bad" : "accent"}>
          <div class="inline">
            <strong>{attention.reason}</strong>
            <NextStep entry={entry} command={attention.command} />
          </div>
        </Notice>
      )}
    </>
  );
};
