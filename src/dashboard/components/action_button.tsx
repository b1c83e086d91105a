import type { FC } from "hono/jsx";
import { type ActionName, type ActionOptions, dialogPath, type TaskName } from "../links.ts";
import { Icon, type IconName } from "./icon.tsx";

export type ButtonName = Exclude<ActionName, "new-task" | "slack">;

export const BUTTONS: Record<ButtonName, { label: string; icon: IconName }> = {
  "force-state": { label: "Force state", icon: "swap" },
  "skip-ci": { label: "Skip CI", icon: "skip" },
  "close": { label: "Close the task", icon: "trash" },
  "relaunch": { label: "Relaunch", icon: "play" },
  "stop": { label: "Stop", icon: "stop" },
  "rerun-ci": { label: "Re-run CI", icon: "rerun" },
  "ask-review": { label: "Ask for a review", icon: "review" },
  "pause": { label: "Pause", icon: "pause" },
  "resume": { label: "Resume", icon: "play" },
  "sync": { label: "Sync this task", icon: "sync" },
  "apply": { label: "Apply the patch", icon: "diff" },
  "checked": { label: "Mark as checked", icon: "check" },
  "yolo-on": { label: "Turn yolo on", icon: "play" },
  "yolo-off": { label: "Turn yolo off", icon: "stop" },
  "restore": { label: "Restore", icon: "history" },
};

type ActionButtonProps = { name: ButtonName; task: TaskName; options?: ActionOptions; class?: string };

/** Opens the action's dialog. */
export const ActionButton: FC<ActionButtonProps> = ({ name, task, options, class: style = "button small" }) => (
  <button type="button" class={style} data-dialog={dialogPath(name, task, options)}>
    <Icon name={BUTTONS[name].icon} />
    {BUTTONS[name].label}
  </button>
);
