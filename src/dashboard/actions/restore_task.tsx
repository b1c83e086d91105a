import { restoreTask } from "../../tasks/close/restore_task.ts";
import { type ClosedTask, readClosedTask } from "../../tasks/closed_tasks.ts";
import { projectContext } from "../../tasks/project_context.ts";
import { Dialog } from "../components/dialog.tsx";
import { actionPath, taskPath } from "../links.ts";
import { NotFoundError, requireProject, type Visit } from "../visit.ts";
import { type Action, Note, Outcome, subtitleOf } from "./action.tsx";

export const RESTORE_TASK: Action = {
  Form({ visit, error }) {
    const { id, task } = closeOf(visit);
    const submit = { action: actionPath("restore", task, { close: id }), label: "Restore" };
    return (
      <Dialog title="Restore the task" subtitle={subtitleOf(task)} submit={submit} error={error}>
        <p>
          This brings back its worktree, its branch and the work that was saved. It overwrites nothing and launches no
          agent.
        </p>
      </Dialog>
    );
  },

  async perform(visit) {
    const closed = closeOf(visit);
    const context = projectContext(visit.host, visit.config, requireProject(visit, closed.task.project));
    const { task, notes, isWhole } = await restoreTask(context, closed.task.branch, closed.id);
    const outcome = isWhole
      ? { title: "Task restored", says: `${task.branch} is back on the board.`, tone: "good" as const }
      : { title: "Task partly restored", says: "Some of its work did not come back.", tone: "bad" as const };
    return (
      <Outcome visit={visit} task={task} {...outcome}>
        {notes.map((note) => <Note note={note} />)}
        <a class="link" href={taskPath(task)}>Open the task</a>
      </Outcome>
    );
  },
};

function closeOf(visit: Visit): ClosedTask {
  const { project = "", branch = "", close } = visit.query;
  const closed = readClosedTask(visit.host, { project: requireProject(visit, project).name, branch }, close);
  if (!closed) throw new NotFoundError(`${project} has no closed task "${branch}"`);
  return closed;
}
