import type { FC } from "hono/jsx";
import { readLog } from "../../analytics/read_log.ts";
import { issueReference } from "../../domain/issue_reference.ts";
import { SECOND_MS, timestamp } from "../../platform/clock.ts";
import { plural } from "../../platform/wording.ts";
import { listClosedTasks } from "../../tasks/closed_tasks.ts";
import type { Task } from "../../tasks/task.ts";
import { listTasks } from "../../tasks/task_store.ts";
import { ActionButton } from "../components/action_button.tsx";
import { Layout } from "../components/layout.tsx";
import { Card, EmptyState, Warnings } from "../components/panels.tsx";
import { passesFilter, TaskFilter } from "../components/task_filter.tsx";
import { Time } from "../components/time.tsx";
import { closedTaskPath, historyPath, type TaskName, withQuery } from "../links.ts";
import type { Visit } from "../visit.ts";

const LISTED = 100;

interface ClosedRow extends TaskName {
  title: string;
  href: string;
  state: string;
  text: string;
  closedAt: string;
  /** Set when it can be restored. */
  closeId?: string;
}

export const ClosedPage: FC<{ visit: Visit }> = ({ visit }) => {
  const { query } = visit;
  const all = closedRows(visit);
  const rows = all.filter((row) => passesFilter(query, row));
  const shown = query.all ? rows : rows.slice(0, LISTED);
  const projects = [...new Set(all.map(({ project }) => project))].sort();
  return (
    <Layout title="Closed tasks" section="closed" live>
      <Warnings messages={visit.warnings} />
      <h1 id="heading">Closed tasks</h1>
      {all.length > 0 && <TaskFilter query={query} projects={projects} states={["merged", "not merged"]} />}
      {rows.length === 0
        ? <EmptyState icon="inbox" title={all.length > 0 ? "No closed task matches" : "No task has been closed yet"} />
        : (
          <Card id="closed" title={plural(rows.length, "task")}>
            <ul class="list">
              {shown.map((row) => <Row row={row} />)}
              {shown.length < rows.length && (
                <li>
                  <a class="link" href={withQuery("/closed", { ...query, all: "yes" })}>
                    Show the other {rows.length - shown.length}
                  </a>
                </li>
              )}
            </ul>
          </Card>
        )}
    </Layout>
  );
};

export function titleOfTask({ issue, summary, branch }: Task): string {
  return issue ? `${issueReference(issue)} ${issue.title}` : summary ?? branch;
}

const Row: FC<{ row: ClosedRow }> = ({ row }) => (
  <li>
    <div class="spread">
      <div>
        <a class="title" href={row.href}>{row.title}</a>
        <p class="detail">
          {row.project}
          {row.title !== row.branch && ` · ${row.branch}`} · <Time at={row.closedAt} />
        </p>
      </div>
      <div class="inline outcome">
        {row.closeId && <ActionButton name="restore" task={row} options={{ close: row.closeId }} />}
        <span class={`badge ${row.state === "merged" ? "good" : "neutral"}`}>{row.state}</span>
      </div>
    </div>
  </li>
);

/** Newest first. A task that an earlier release closed is known from the log alone. */
function closedRows({ host, config }: Visit): ClosedRow[] {
  const idOf = ({ project, branch }: TaskName): string => `${project}/${branch}`;
  const stateOf = (merged: boolean | null | undefined): string => merged ? "merged" : "not merged";
  const open = new Set(listTasks(host).map(idOf));
  const recorded = listClosedTasks(host).map(({ id, task, closed_at: closedAt }): ClosedRow => {
    const { project, branch } = task;
    const hasProject = config.projects.some(({ name }) => name === project);
    const title = titleOfTask(task);
    return {
      project,
      branch,
      title,
      closedAt,
      href: hasProject ? closedTaskPath(task, id) : historyPath(idOf(task)),
      state: stateOf(task.merged),
      text: `${branch} ${title} ${task.pr_number === null ? "" : `#${task.pr_number} !${task.pr_number}`}`,
      closeId: hasProject && !open.has(idOf(task)) ? id : undefined,
    };
  });
  const known = new Set(recorded.map(idOf));
  const logged = readLog(host).tasks.filter((task) => !known.has(idOf(task))).flatMap((task) =>
    task.events.filter((event) => event.type === "task_closed").map(({ at, merged }): ClosedRow => ({
      project: task.project,
      branch: task.branch,
      title: task.branch,
      href: historyPath(idOf(task)),
      state: stateOf(merged),
      text: task.branch,
      closedAt: timestamp(new Date(at * SECOND_MS)),
    }))
  );
  return [...recorded, ...logged].sort((a, b) => Date.parse(b.closedAt) - Date.parse(a.closedAt));
}
