import { PabloError } from "../../platform/errors.ts";
import { resolveInput } from "../../tasks/start/resolve_input.ts";
import { type StartRequest, startTask } from "../../tasks/start/start_task.ts";
import { CdCommand, Command } from "../components/controls.tsx";
import { Dialog } from "../components/dialog.tsx";
import { Notice, Warnings } from "../components/panels.tsx";
import { actionPath, taskPath } from "../links.ts";
import type { Visit } from "../visit.ts";
import { type Action, describeLaunched, subtitleOf } from "./action.tsx";

export const NEW_TASK: Action = {
  Form({ visit: { config, query }, error }) {
    if (config.projects.length === 0) {
      return (
        <Dialog title="New task">
          <p>A task needs a project. Add one from inside its repository:</p>
          <Command text="pablo project:new" />
        </Dialog>
      );
    }
    const isPrompt = query.mode === "prompt";
    const names = config.projects.map(({ name }) => name);
    return (
      <Dialog title="New task" submit={{ action: actionPath("new-task"), label: "Start task" }} error={error}>
        <div class="choices" role="radiogroup" aria-label="Start from">
          <label>
            <input class="unseen" type="radio" name="mode" value="issue" checked={!isPrompt} />From an issue
          </label>
          <label>
            <input class="unseen" type="radio" name="mode" value="prompt" checked={isPrompt} />From a prompt
          </label>
        </div>
        <label class="field for-issue">
          <span>Link or key</span>
          <input
            name="issue"
            value={query.issue}
            placeholder="https://…, OPS-12 or #45"
            autocomplete="off"
            autofocus={!isPrompt}
          />
        </label>
        <label class="field for-prompt">
          <span>What should be done?</span>
          <textarea name="prompt" rows={5} autofocus={isPrompt}>{query.prompt}</textarea>
        </label>
        <label class="field">
          <span>Project</span>
          <select name="project">
            {names.length > 1 && <option value="">Detect from the issue</option>}
            {names.map((name) => <option value={name} selected={name === projectOf(query)}>{name}</option>)}
          </select>
        </label>
      </Dialog>
    );
  },

  async perform(visit) {
    const { task, reused, launched } = await startTask(visit.host, visit.config, await requestOf(visit));
    return (
      <Dialog title={reused ? "That task already exists" : "Task started"} subtitle={subtitleOf(task)}>
        <Notice tone={reused ? "info" : "good"}>
          <p>
            {reused ? "Nothing was changed." : `Its worktree is ready.${describeLaunched(launched)}`}{" "}
            <a class="link" href={taskPath(task)}>Open the task</a>
          </p>
        </Notice>
        <CdCommand host={visit.host} path={task.worktree_path} />
        <Warnings messages={visit.warnings} />
      </Dialog>
    );
  },
};

/** A form may also name the project for one of the two modes. */
function projectOf(query: Visit["query"]): string | undefined {
  return (query.project ?? (query.mode === "prompt" ? query.prompt_project : query.issue_project)) || undefined;
}

async function requestOf({ host, config, query }: Visit): Promise<StartRequest> {
  if (query.mode === "prompt") return { input: query.prompt ?? "", project: projectOf(query) };
  const request = { input: query.issue ?? "", project: projectOf(query) };
  // The command line would take a mistyped key for a prompt.
  const { origin } = await resolveInput(host, config, request.input, request.project);
  if (origin.kind !== "prompt") return request;
  throw new PabloError(`Cannot start from "${request.input}": it is not a link or an issue key of any project`, {
    hint: "Check the key, or start from a prompt.",
  });
}
