import type { ActionName } from "../links.ts";
import type { Action } from "./action.tsx";
import { CLOSE_TASK } from "./close_task.tsx";
import { FORCE_STATE } from "./force_state.tsx";
import { NEW_TASK } from "./new_task.tsx";
import { SKIP_CI } from "./skip_ci.tsx";
import { SLACK } from "./slack.tsx";

export const ACTIONS: Record<ActionName, Action> = {
  "new-task": NEW_TASK,
  "force-state": FORCE_STATE,
  "skip-ci": SKIP_CI,
  "close": CLOSE_TASK,
  "slack": SLACK,
};
