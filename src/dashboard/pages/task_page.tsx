import type { FC } from "hono/jsx";
import { describeSkipped, readLog } from "../../analytics/read_log.ts";
import { taskHistory } from "../../analytics/task_history.ts";
import { buildInbox, type InboxRow } from "../../inbox/inbox.ts";
import { isLater } from "../../platform/clock.ts";
import { shellQuote } from "../../platform/shell_quote.ts";
import { listRuns } from "../../runs/run_store.ts";
import { planOf } from "../../tasks/agents/plan.ts";
import { CdCommand, Command, OutsideLink } from "../components/controls.tsx";
import { Layout } from "../components/layout.tsx";
import { Card, Notice, Warnings } from "../components/panels.tsx";
import { StateBadge, TaskMenu, titleOf } from "../components/task_parts.tsx";
import { Timeline } from "../components/timeline.tsx";
import type { TaskName } from "../links.ts";
import { PatchCard } from "../task/patch_card.tsx";
import { PlanCard, RefusedCard } from "../task/plan_card.tsx";
import { ProgressCard } from "../task/progress_card.tsx";
import { RunsCard } from "../task/runs_card.tsx";
import { findTask, NotFoundError, requireProject, type Visit } from "../visit.ts";

export const TaskPage: FC<{ visit: Visit } & TaskName> = ({ visit, project, branch }) => {
  const { host, config } = visit;
  const task = findTask(visit, requireProject(visit, project), branch);
  const row = buildInbox(host, config, { project }).find(({ entry }) => entry.branch === branch);
  if (!task || !row) {
    throw new NotFoundError(`${project} has no open task "${branch}"`, {
      hint: "If it was merged or closed, pablo task:history still tells its story.",
    });
  }
  const plan = planOf(host, task);
  // An earlier task may have had the same branch name.
  const runs = listRuns(host).filter((run) =>
    run.project === project && run.branch === branch && !isLater(task.created_at, run.created_at)
  );
  const { tasks: [logged], skipped } = readLog(host, { projects: [project], branch });
  return (
    <Layout title={titleOf(row)} section="board" live>
      <Heading row={row} />
      <div class="columns">
        <div class="stack">
          {runs.map((run) => <ProgressCard run={run} />)}
          <PlanCard plan={plan} />
          <PatchCard plan={plan} />
          {plan && plan.denied.length > 0 && <RefusedCard denied={plan.denied} />}
          {task.prompt && (
            <Card title="Prompt">
              <div class="card-body">
                <pre class="block">{task.prompt}</pre>
              </div>
            </Card>
          )}
        </div>
        <div class="stack">
          <Card id="work" title="Work on it">
            <div class="card-body">
              <Command text={shellQuote("pablo", "task:work", "--project", project, branch)} />
              <CdCommand host={host} path={task.worktree_path} />
            </div>
          </Card>
          {runs.length > 0 && <RunsCard runs={runs} now={host.now()} />}
          <Timeline history={taskHistory(logged ?? { project, branch, events: [] })} />
          <Warnings messages={skipped > 0 ? [describeSkipped(skipped)] : []} />
        </div>
      </div>
    </Layout>
  );
};

const Heading: FC<{ row: InboxRow }> = ({ row }) => {
  const { entry, cells } = row;
  // When the next step is to read the plan, this page is that step.
  const attention = entry.attention?.command.includes(" task:plan ") ? null : entry.attention;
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
            {entry.issue && <OutsideLink url={entry.issue.url}>Issue: {cells.Tracker}</OutsideLink>}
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
            <Command text={attention.command} />
          </div>
        </Notice>
      )}
    </>
  );
};
