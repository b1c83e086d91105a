import type { ActionName } from "../links.ts";
import type { Action } from "./action.tsx";
import { APPLY, RELAUNCH, STOP } from "./agents.tsx";
import { CLOSE_TASK } from "./close_task.tsx";
import { DISMISS_DOUBT } from "./dismiss_doubt.tsx";
import { FORCE_STATE } from "./force_state.tsx";
import { NEW_TASK } from "./new_task.tsx";
import { PAUSE, RESUME } from "./pause.tsx";
import { ASK_REVIEW, RERUN_CI, SKIP_CI } from "./pull_request.tsx";
import { RESTORE_TASK } from "./restore_task.tsx";
import { SLACK } from "./slack.tsx";
import { SYNC_TASK } from "./sync_task.tsx";
import { YOLO_OFF, YOLO_ON } from "./yolo.tsx";

export const ACTIONS: Record<ActionName, Action> = {
  "new-task": NEW_TASK,
  "force-state": FORCE_STATE,
  "skip-ci": SKIP_CI,
  "close": CLOSE_TASK,
  "slack": SLACK,
  "relaunch": RELAUNCH,
  "stop": STOP,
  "rerun-ci": RERUN_CI,
  "ask-review": ASK_REVIEW,
  "pause": PAUSE,
  "resume": RESUME,
  "sync": SYNC_TASK,
  "apply": APPLY,
  "checked": DISMISS_DOUBT,
  "yolo-on": YOLO_ON,
  "yolo-off": YOLO_OFF,
  "restore": RESTORE_TASK,
};
