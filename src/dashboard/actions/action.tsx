import type { Child, FC, PropsWithChildren } from "hono/jsx";
import type { Move } from "../../tasks/transition.ts";
import { type ProjectContext, projectContext } from "../../tasks/project_context.ts";
import type { Task } from "../../tasks/task.ts";
import { type ButtonName, BUTTONS } from "../components/action_button.tsx";
import { Command } from "../components/controls.tsx";
import { Dialog } from "../components/dialog.tsx";
import { Notice, Warnings } from "../components/panels.tsx";
import type { Tone } from "../components/tone.ts";
import { actionPath } from "../links.ts";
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

type OutcomeProps = PropsWithChildren<{ visit: Visit; task: Task; title: string; says: string; tone?: Tone }>;

export const Outcome: FC<OutcomeProps> = ({ visit, task, title, says, tone = "good", children }) => (
  <Dialog title={title} subtitle={subtitleOf(task)}>
    <Notice tone={tone}>
      <p>{says}</p>
    </Notice>
    {children}
    <Warnings messages={visit.warnings} />
  </Dialog>
);

export const Moved: FC<PropsWithChildren<{ visit: Visit; move: Move }>> = (
  { visit, move: { task, from, launched }, children },
) => {
  const hasMoved = from !== task.state;
  return (
    <Outcome
      visit={visit}
      task={task}
      title={hasMoved ? "State changed" : "State unchanged"}
      says={`The task is ${hasMoved ? "now" : "still"} in ${task.state}.${describeLaunched(launched)}`}
      tone={hasMoved || launched.length > 0 ? "good" : "info"}
    >
      {children}
    </Outcome>
  );
};

/** A note's second line is a command to run. */
export const Note: FC<{ note: string }> = ({ note }) => {
  const [sentence, ...rest] = note.split("\n");
  return (
    <>
      <p>{sentence}</p>
      {rest.length > 0 && <Command text={rest.join("\n").trim()} />}
    </>
  );
};

type Target = ReturnType<typeof targetOf>;

/** An action on an open task that needs only a yes. The options that opened its dialog are passed on. */
export function confirmed(
  name: ButtonName,
  steps: { explain(target: Target, visit: Visit): string; perform(target: Target, visit: Visit): Promise<Child> },
): Action {
  return {
    Form({ visit, error }) {
      const target = targetOf(visit);
      const { label } = BUTTONS[name];
      const submit = { action: actionPath(name, target.task, visit.query), label };
      return (
        <Dialog title={label} subtitle={subtitleOf(target.task)} submit={submit} error={error}>
          <p>{steps.explain(target, visit)}</p>
        </Dialog>
      );
    },
    perform: (visit) => steps.perform(targetOf(visit), visit),
  };
}
