import type { FC } from "hono/jsx";
import { sum } from "../../analytics/figures.ts";
import { PROJECT_TYPES, type ProjectType } from "../../domain/project_type.ts";
import { buildInbox, type InboxRow, projectsMatching, splitInbox } from "../../inbox/inbox.ts";
import { plural } from "../../platform/wording.ts";
import { listSupervisedRuns } from "../../runs/run_store.ts";
import { Banners } from "../board/banners.tsx";
import { PollerCard } from "../board/poller_card.tsx";
import { SyncCard } from "../board/sync_card.tsx";
import { TaskTable } from "../board/task_table.tsx";
import { Command, TypeFilter } from "../components/controls.tsx";
import { Layout } from "../components/layout.tsx";
import { Card, EmptyState } from "../components/panels.tsx";
import { dialogPath, withQuery } from "../links.ts";
import type { Visit } from "../visit.ts";

export const BoardPage: FC<{ visit: Visit }> = ({ visit }) => {
  const { host, config, query } = visit;
  const type = PROJECT_TYPES.find((name) => name === query.type);
  const rows = buildInbox(host, config, { type });
  const projects = projectsMatching(config, { type });
  const { waiting, others } = splitInbox(rows);
  const runs = listSupervisedRuns(host);
  return (
    <Layout title={waiting.length > 0 ? `(${waiting.length}) Board` : "Board"} section="board" live>
      <Banners visit={visit} hasTasks={rows.length > 0} />
      <div class="heading" id="heading">
        <div>
          <h1>{headline(waiting.length)}</h1>
          <p class="muted">{summarise(rows)}</p>
        </div>
        <TypeFilter type={type} linkTo={(type) => withQuery("/", { type })} />
      </div>
      {rows.length === 0 && <NoTasks hasProjects={config.projects.length > 0} type={type} />}
      {waiting.length > 0 && (
        <Card id="waiting" title="Waiting for feedback" class="needs-you">
          <TaskTable rows={waiting} runs={runs} />
        </Card>
      )}
      {others.length > 0 && (
        <Card id="others" title={waiting.length > 0 ? "Other tasks" : "Tasks"}>
          <TaskTable rows={others} runs={runs} />
        </Card>
      )}
      {projects.length > 0 && (
        <div id="jobs" class="cards jobs">
          <PollerCard visit={visit} projects={projects} />
          {projects.map(({ name }) => <SyncCard host={host} project={name} />)}
        </div>
      )}
    </Layout>
  );
};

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
