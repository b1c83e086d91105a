import type { ArgumentSpec, OptionSpec } from "../command.ts";

export const FORMAT_OPTION: OptionSpec = {
  flags: "--format <format>",
  description: "output format",
  choices: ["table", "text", "json"],
};

export const PROJECT_OPTION: OptionSpec = {
  flags: "--project <name>",
  description: "the project",
  completes: "project",
};

export const YES_OPTION: OptionSpec = { flags: "-y, --yes", description: "do not ask for confirmation" };

export const PROJECT_ARGUMENT: ArgumentSpec = {
  syntax: "[project]",
  description: "one project (default: all)",
  completes: "project",
};

export const BRANCH_ARGUMENT: ArgumentSpec = {
  syntax: "[branch]",
  description:
    "the task: its branch, or the number of its issue or pull request (default: the one whose worktree you are in)",
  completes: "branch",
};

/** The options that go with {@link BRANCH_ARGUMENT}. */
export const TASK_OPTIONS: readonly OptionSpec[] = [
  { ...PROJECT_OPTION, description: "the project, when several have that branch" },
  { flags: "--worktree <path>", description: "choose the task by its worktree", completes: "path" },
];
