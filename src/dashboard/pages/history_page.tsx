import type { FC } from "hono/jsx";
import { describeSkipped, loggedProjects, readLog } from "../../analytics/read_log.ts";
import { taskHistory } from "../../analytics/task_history.ts";
import { Layout } from "../components/layout.tsx";
import { Warnings } from "../components/panels.tsx";
import { Timeline } from "../components/timeline.tsx";
import { type TaskName, taskPath } from "../links.ts";
import { findTask, NotFoundError, requireProject, type Visit } from "../visit.ts";

export const HistoryPage: FC<{ visit: Visit } & TaskName> = ({ visit, project, branch }) => {
  const { host, config } = visit;
  // A removed project's history stays readable.
  if (!loggedProjects(host).includes(project)) requireProject(visit, project);
  const configured = config.projects.find(({ name }) => name === project);
  const task = configured && findTask(visit, configured, branch);
  const { tasks: [logged], skipped } = readLog(host, { projects: [project], branch });
  if (!task && !logged) throw new NotFoundError(`${project} has neither a task nor a history named "${branch}"`);
  return (
    <Layout title={`History of ${branch}`} section="analytics">
      <div class="heading narrow">
        <div>
          <h1>{branch}</h1>
          <p class="muted">Task history in {project}</p>
        </div>
        {task && <a class="button" href={taskPath(task)}>Open the task</a>}
      </div>
      <div class="stack narrow">
        <Warnings messages={skipped > 0 ? [describeSkipped(skipped)] : []} />
        <Timeline history={taskHistory(logged ?? { project, branch, events: [] })} />
      </div>
    </Layout>
  );
};
