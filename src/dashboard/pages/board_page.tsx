import type { FC } from "hono/jsx";
import { sum } from "../../analytics/figures.ts";
import { PROJECT_TYPES, type ProjectType } from "../../domain/project_type.ts";
import { STATE_NAMES } from "../../domain/state_name.ts";
import { buildInbox, type InboxRow, projectsMatching, splitInbox } from "../../inbox/inbox.ts";
import { plural } from "../../platform/wording.ts";
import { listSupervisedRuns } from "../../runs/run_store.ts";
import { type AgentPlan, planOf } from "../../tasks/agents/plan.ts";
import { readTask } from "../../tasks/task_store.ts";
import { Banners } from "../board/banners.tsx";
import { PollerCard } from "../board/poller_card.tsx";
import { SyncCard } from "../board/sync_card.tsx";
import { TaskTable } from "../board/task_table.tsx";
import { Command, TypeFilter } from "../components/controls.tsx";
import { Layout } from "../components/layout.tsx";
import { Card, EmptyState } from "../components/panels.tsx";
import { passesFilter, TaskFilter } from "../components/task_filter.tsx";
import { dialogPath, withQuery } from "../links.ts";
import type { Visit } from "../visit.ts";

/** A task passes through `ready-to-review` at once. */
const FILTERED_STATES = STATE_NAMES.filter((name) => name !== "ready-to-review");

export const BoardPage: FC<{ visit: Visit }> = ({ visit }) => {
  const { host, config, query } = visit;
  const type = PROJECT_TYPES.find((name) => name === query.type);
  const { q, project, state } = query;
  const all = buildInbox(host, config, { type });
  const rows = all.filter(({ entry, cells }) =>
    passesFilter(query, {
      ...entry,
      text: [cells.Task, cells.Issue, cells.PR, entry.tracker_status, entry.attention?.reason].join(" "),
    })
  );
  const needing = splitInbox(all).waiting.length;
  const projects = projectsMatching(config, { type });
  const { waiting, others } = splitInbox(rows);
  const facts = { runs: listSupervisedRuns(host), planOf: (row: InboxRow) => awaitedPlan(visit, row) };
  return (
    <Layout title={needing > 0 ? `(${needing}) Board` : "Board"} section="board" live>
      <Banners visit={visit} hasTasks={all.length > 0} />
      <div class="heading" id="heading">
        <div>
          <h1>{headline(needing)}</h1>
          <p class="muted">{summarise(all)}{rows.length < all.length && ` · ${rows.length} shown`}</p>
        </div>
        <TypeFilter type={type} linkTo={(type) => withQuery("/", { q, project, state, type })} />
      </div>
      {all.length > 0 && (
        <TaskFilter
          query={query}
          projects={projects.map(({ name }) => name)}
          states={FILTERED_STATES}
        />
      )}
      {all.length > 0 && rows.length === 0 && (
        <EmptyState icon="inbox" title="No open task matches">
          <a class="link" href={withQuery("/closed", { q, project })}>Look among the closed tasks</a>
          <a class="link" href="/">Clear the filters</a>
        </EmptyState>
      )}
      {all.length === 0 && <NoTasks hasProjects={config.projects.length > 0} type={type} />}
      {waiting.length > 0 && (
        <Card id="waiting" title="Needs you" class="needs-you">
          <TaskTable rows={waiting} {...facts} />
        </Card>
      )}
      {others.length > 0 && (
        <Card id="others" title={waiting.length > 0 ? "Other tasks" : "Tasks"}>
          <TaskTable rows={others} {...facts} />
        </Card>
      )}
      {projects.length > 0 && (
        <div id="jobs" class="cards jobs">
          <PollerCard visit={visit} projects={projects} />
          {projects.filter(({ name }) => !project || name === project).map(({ name }) => (
            <SyncCard host={host} project={name} />
          ))}
        </div>
      )}
    </Layout>
  );
};

function awaitedPlan({ host }: Visit, { entry }: InboxRow): AgentPlan | null {
  const task = readTask(host, entry);
  return task && planOf(host, task);
}

function headline(waiting: number): string {
  if (waiting === 0) return "Nothing needs you right now";
  return waiting === 1 ? "1 task needs you" : `${waiting} tasks need you`;
}

function summarise(rows: readonly InboxRow[]): string {
  const running = sum(rows.map(({ entry }) => entry.agents.running));
  const open = plural(rows.length, "open task");
  return running === 0 ? open : `${open} · ${plural(running, "agent")} running`;
}

const NoTasks: FC<{ hasProjects: boolean; type: ProjectType | undefined }> = ({ hasProjects, type }) =>
  hasProjects
    ? (
      <EmptyState icon="inbox" title={type ? `No tasks in ${type} projects` : "No active tasks"}>
        <p>Start one from an issue or a prompt. It gets its own worktree, and a plan to begin with.</p>
        <button type="button" class="button" data-dialog={dialogPath("new-task")}>Start a task</button>
      </EmptyState>
    )
    : (
      <EmptyState icon="plus" title="Add your first project">
        <p>Run this inside a repository, and its tasks will show up here.</p>
        <div>
          <Command text="pablo project:new" />
        </div>
      </EmptyState>
    );
