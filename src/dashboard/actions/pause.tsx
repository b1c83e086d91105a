import { PabloError } from "../../platform/errors.ts";
import { forceState, togglePause } from "../../tasks/change_state.ts";
import { confirmed, Moved } from "./action.tsx";

export const PAUSE = confirmed("pause", {
  explain: () => "The task moves to waiting, and stays there until you resume it.",
  // Not a toggle, which would resume a task that was paused while this dialog was open.
  perform: async ({ context, task }, visit) => (
    <Moved visit={visit} move={await forceState(context, task, "waiting")} />
  ),
});

export const RESUME = confirmed("resume", {
  explain: ({ task }) => `The task goes back to ${task.state_before_waiting ?? "in-progress"}.`,
  async perform({ context, task }, visit) {
    if (task.state !== "waiting") throw new PabloError(`Cannot resume "${task.branch}": it is not paused`);
    return <Moved visit={visit} move={await togglePause(context, task)} />;
  },
});
