export interface TaskName {
  project: string;
  branch: string;
}

export function taskPath({ project, branch }: TaskName): string {
  return `/task/${encodePath(`${project}/${branch}`)}`;
}

/** Takes `project/branch`. */
export function historyPath(task: string): string {
  return `/analytics/task/${encodePath(task)}`;
}

/** One close of a task, which stays readable when its branch is used again. */
export function closedTaskPath(task: TaskName, closeId: string | undefined): string {
  return withQuery(taskPath(task), { close: closeId });
}

export function runPath(runId: string): string {
  return `/run/${encodeURIComponent(runId)}`;
}

export type ActionName =
  | "new-task"
  | "force-state"
  | "skip-ci"
  | "close"
  | "slack"
  | "relaunch"
  | "stop"
  | "rerun-ci"
  | "ask-review"
  | "pause"
  | "resume"
  | "sync"
  | "apply"
  | "checked"
  | "yolo-on"
  | "yolo-off"
  | "restore";

/** What an action is told besides its task. */
export type ActionOptions = Record<string, string | undefined>;

/** Answers with the action's form. */
export function dialogPath(name: ActionName, task?: TaskName, options: ActionOptions = {}): string {
  return withQuery(`/dialogs/${name}`, { project: task?.project, branch: task?.branch, ...options });
}

/** Performs the action. */
export function actionPath(name: ActionName, task?: TaskName, options: ActionOptions = {}): string {
  return withQuery(`/actions/${name}`, { project: task?.project, branch: task?.branch, ...options });
}

export function withQuery(path: string, query: Record<string, string | undefined>): string {
  const given = Object.entries(query).filter((entry): entry is [string, string] => entry[1] !== undefined);
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

/** Addresses come from trackers and models, and one with any other scheme could run a script. */
export function isWebAddress(address: string): boolean {
  return /^https?:\/\//i.test(address);
}

function encodePath(path: string): string {
  return path.split("/").map(encodeURIComponent).join("/");
}
