/** Errors advise someone at a terminal. These phrases name the dashboard's own way to the same end. */
const REWORDINGS: readonly [terminal: RegExp, dashboard: string][] = [
  [/one with --project <name>/, "one under Project"],
  [/add --no-trigger/, "clear the box"],
  [/add --yes/, "tick the box"],
  [/add --(discard-changes|skip-teardown)/, "tick the box"],
  [/with pablo task:state\./, "with Force state."],
  [/: pablo task:state ([\w-]+)$/, ", use Force state and choose $1."],
  [/^Wait with pablo task:plan.*/, "Wait for it, or choose Stop in the task's menu."],
  [/^Name an agent with --only\./, "Force the state whose agent you want."],
  [/run (the command|pablo task:close) again/, "try again"],
  [/name the earlier close with --from/, "restore this one"],
  [/^Follow its plan instead: .*/, "Follow its plan instead."],
  [/^See your tasks with: .*/, "See your tasks on the board."],
];

export function dialogHint(hint: string): string {
  return REWORDINGS.reduce((text, [terminal, dashboard]) => text.replace(terminal, dashboard), hint);
}
