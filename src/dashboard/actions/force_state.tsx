import { STATE_NAMES } from "../../domain/state_name.ts";
import { wordsOf } from "../../forges/words.ts";
import { PabloError } from "../../platform/errors.ts";
import { forceState } from "../../tasks/change_state.ts";
import { STATES } from "../../tasks/states.ts";
import { ActionButton } from "../components/action_button.tsx";
import { Dialog, Tick } from "../components/dialog.tsx";
import { actionPath } from "../links.ts";
import { type Action, Moved, subtitleOf, targetOf } from "./action.tsx";

export const FORCE_STATE: Action = {
  Form({ visit, error }) {
    const { context, task } = targetOf(visit);
    const { state = task.state, trigger } = visit.query;
    const submit = { action: actionPath("force-state", task), label: "Force state" };
    return (
      <Dialog title="Force state" subtitle={subtitleOf(task)} submit={submit} error={error}>
        <label class="field">
          <span>Move from {task.state} to</span>
          <select name="state" autofocus>
            {STATE_NAMES.map((name) => <option value={name} selected={name === state}>{name}</option>)}
          </select>
        </label>
        <Tick name="trigger" checked={!error || trigger !== undefined}>
          Run the state's entry actions, such as launching its agent or marking the {wordsOf(context.project).request}
          {" "}
          ready
        </Tick>
      </Dialog>
    );
  },

  async perform(visit) {
    const { context, task } = targetOf(visit);
    const state = STATE_NAMES.find((name) => name === visit.query.state);
    if (!state) throw new PabloError(`Cannot force the state "${visit.query.state ?? ""}": there is no such state`);
    const trigger = visit.query.trigger !== undefined;
    const move = await forceState(context, task, state, { trigger });
    const [agent] = STATES[move.task.state].launches ?? [];
    return (
      <Moved visit={visit} move={move}>
        {trigger && !agent && move.from === move.task.state && <p>This state has no agent to launch.</p>}
        {trigger && agent && !move.launched.includes(agent) && (
          <div class="inline">
            <p>{agent} was not launched: it starts by itself only once for a task.</p>
            <ActionButton name="relaunch" task={task} options={{ only: agent }} />
          </div>
        )}
      </Moved>
    );
  },
};
