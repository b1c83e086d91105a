import type { FC } from "hono/jsx";
import { readLog } from "../../analytics/read_log.ts";
import { taskHistory } from "../../analytics/task_history.ts";
import { issueReference } from "../../domain/issue_reference.ts";
import { DAY_MS } from "../../platform/clock.ts";
import { planOf } from "../../tasks/agents/plan.ts";
import { movedNote, recoveryNote } from "../../tasks/close/notes.ts";
import { type ClosedTask, listClosedTasks, TRASH_DAYS } from "../../tasks/closed_tasks.ts";
import { projectContext } from "../../tasks/project_context.ts";
import { Note } from "../actions/action.tsx";
import { ActionButton } from "../components/action_button.tsx";
import { OutsideLink } from "../components/controls.tsx";
import { Layout } from "../components/layout.tsx";
import { Card, Warnings } from "../components/panels.tsx";
import { Time } from "../components/time.tsx";
import { Timeline } from "../components/timeline.tsx";
import { pullRequestCell } from "../../tasks/cache.ts";
import { closedTaskPath, type TaskName, taskPath } from "../links.ts";
import { PatchCard } from "../task/patch_card.tsx";
import { PlanCard } from "../task/plan_card.tsx";
import { PromptCard } from "../task/prompt_card.tsx";
import { RunsCard } from "../task/runs_card.tsx";
import { runsOfLife } from "../task/runs_of_life.ts";
import { findTask, NotFoundError, requireProject, type Visit } from "../visit.ts";
import { titleOfTask } from "./closed_page.tsx";
import { HistoryPage } from "./history_page.tsx";

export const ClosedTaskPage: FC<{ visit: Visit } & TaskName> = ({ visit, project, branch }) => {
  const { host, query } = visit;
  const closes = listClosedTasks(host, { project, branch });
  const closed = closes.find(({ id }) => id === (query.close || id));
  if (!closed && query.close) throw new NotFoundError(`"${branch}" has no close "${query.close}"`);
  // Earlier releases kept no record of a closed task.
  if (!closed) return <HistoryPage visit={visit} project={project} branch={branch} />;
  const { task } = closed;
  const { issue, cached } = task;
  const isOpen = findTask(visit, requireProject(visit, project), branch) !== undefined;
  const plan = planOf(host, task);
  const runs = runsOfLife(host, task, closed.closed_at);
  const { tasks: [logged] } = readLog(host, { projects: [project], branch });
  return (
    <Layout title={titleOfTask(task)} section="closed" live>
      <Warnings messages={visit.warnings} />
      <div class="heading" id="heading">
        <div class="stack tight">
          <p class="muted">{project} · {branch}</p>
          <h1>{titleOfTask(task)}</h1>
          <div class="inline facts">
            <span class={`badge ${task.merged ? "good" : "neutral"}`}>{task.merged ? "merged" : "not merged"}</span>
            <span class="muted">
              closed <Time at={closed.closed_at} />
            </span>
            {cached?.pr && (
              <OutsideLink url={cached.pr.url}>{pullRequestCell({ ...cached.pr, state: "unknown" })}</OutsideLink>
            )}
            {issue && <OutsideLink url={issue.url}>Issue {issueReference(issue)}</OutsideLink>}
          </div>
        </div>
        {isOpen
          ? <a class="button" href={taskPath(task)}>Go to the open task</a>
          : <ActionButton name="restore" task={task} options={{ close: closed.id }} class="button" />}
      </div>
      <div class="columns">
        <div class="stack">
          <SavedWork visit={visit} closed={closed} others={closes.filter((other) => other !== closed)} />
          {plan && <PlanCard plan={plan} />}
          <PatchCard plan={plan} />
          <PromptCard prompt={task.prompt} />
        </div>
        <div class="stack">
          {runs.length > 0 && <RunsCard runs={runs} now={host.now()} />}
          <Timeline history={taskHistory(logged ?? { project, branch, events: [] })} />
        </div>
      </div>
    </Layout>
  );
};

const SavedWork: FC<{ visit: Visit; closed: ClosedTask; others: readonly ClosedTask[] }> = (
  { visit, closed, others },
) => {
  const { host, config } = visit;
  const { task, saved, files } = closed;
  const context = projectContext(host, config, config.project(task.project));
  const notes = saved.map((ref) => recoveryNote(context, task, ref));
  if (files.length > 0 && !closed.restored_at) notes.push(movedNote(host, task, closed));
  const isOld = host.now().getTime() - Date.parse(closed.closed_at) > TRASH_DAYS * DAY_MS;
  return (
    <Card id="saved" title="Saved work">
      <div class="card-body">
        {closed.restored_at && (
          <p>
            It was restored on <Time at={closed.restored_at} />.
          </p>
        )}
        {saved.length + files.length === 0 && <p class="muted">It had no unsaved work.</p>}
        {notes.length > 0 && isOld && <p class="reason warn">Its time in the trash is over, so this may be gone.</p>}
        {notes.map((note) => <Note note={note} />)}
        {others.map(({ id, closed_at: at }) => (
          <a class="link" href={closedTaskPath(task, id)}>
            Also closed on <Time at={at} />
          </a>
        ))}
      </div>
    </Card>
  );
};
