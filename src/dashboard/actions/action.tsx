import type { Child, FC } from "hono/jsx";
import type { Move } from "../../tasks/transition.ts";
import { type ProjectContext, projectContext } from "../../tasks/project_context.ts";
import type { Task } from "../../tasks/task.ts";
import { Dialog } from "../components/dialog.tsx";
import { Notice, Warnings } from "../components/panels.tsx";
import { findTask, NotFoundError, requireProject, type Visit } from "../visit.ts";

export interface FormProps {
  /** Its query holds what was entered, when the form is shown again. */
  visit: Visit;
  /** Why the last attempt failed. */
  error?: unknown;
}

/** A dialog, and what submitting it does. */
export interface Action {
  Form: FC<FormProps>;
  /** Returns the dialog that tells the outcome. If it throws, the form is shown again. */
  perform?(visit: Visit): Promise<Child>;
}

/** The task that the query names. */
export function targetOf(visit: Visit): { context: ProjectContext; task: Task } {
  const { project: name = "", branch = "" } = visit.query;
  const project = requireProject(visit, name);
  const task = findTask(visit, project, branch);
  if (!task) throw new NotFoundError(`${name} has no task "${branch}"`, { hint: "It may have just been closed." });
  return { context: projectContext(visit.host, visit.config, project), task };
}

export function subtitleOf({ project, branch }: Task): string {
  return `${project} · ${branch}`;
}

export function describeLaunched(launched: readonly string[]): string {
  return launched.length > 0 ? ` Launched ${launched.join(" and ")}.` : "";
}

export const Moved: FC<{ visit: Visit; move: Move }> = ({ visit, move: { task, launched } }) => (
  <Dialog title="State changed" subtitle={subtitleOf(task)}>
    <Notice tone="good">
      <p>
        The task is now in <strong>{task.state}</strong>.{describeLaunched(launched)}
      </p>
    </Notice>
    <Warnings messages={visit.warnings} />
  </Dialog>
);
