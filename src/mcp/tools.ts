import * as z from "zod";
import { AGENT_NAMES, ANALYST_NAMES, STARTUP_SCRIPT } from "../domain/agent_name.ts";
import { PROJECT_TYPES } from "../domain/project_type.ts";
import { STATE_NAMES } from "../domain/state_name.ts";
import { SYNC_ACTIONS } from "../sync/report.ts";
import { type Toolset, TOOLSETS } from "./toolset.ts";

/** A command, offered with some of its arguments and options. What is not listed cannot be passed. */
export interface McpTool {
  command: string;
  /** The smallest toolset that has it. */
  toolset: Exclude<Toolset, "channel">;
  /** `rewrites`: it removes a worktree or moves a branch off its commits. */
  effect: "reads" | "changes" | "rewrites";
  /** Whether it may talk to a forge, a tracker, a git remote or a model. */
  reachesOut: boolean;
  description: string;
  /** Under the command's own names, with `_` for `-`. `folder` is where the command runs. */
  input: z.ZodRawShape;
}

const text = (description: string): z.ZodString => z.string().min(1).describe(description);
const flag = (description: string): z.ZodOptional => z.boolean().describe(description).optional();

const PROJECT = text("The project's name").optional();
const ONE_PROJECT = text("Only this project (default: all)").optional();
const BRANCH = text("The task's branch");
const NAMED_TASK = { branch: BRANCH, project: text("The project, when several have that branch").optional() };
const TASK = { ...NAMED_TASK, branch: text("The task's branch (default: the current task)").optional() };
const ONE_RUN = { ...TASK, agent: z.enum(AGENT_NAMES).describe("That agent's latest run instead").optional() };
const STATE = z.enum(STATE_NAMES);

const TOOLS: readonly McpTool[] = [
  {
    command: "session-start",
    toolset: "minimal",
    effect: "reads",
    reachesOut: false,
    description: "Call this first. Returns all the rules, the current task, what waits for the user, and the projects.",
    input: { folder: text("The absolute path of the folder you work in, to find the current task").optional() },
  },
  {
    command: "task:list",
    toolset: "minimal",
    effect: "reads",
    reachesOut: true,
    description: "List the tasks. A task's `attention` says why it needs the user, and the next command.",
    input: {
      project: ONE_PROJECT,
      type: z.enum(PROJECT_TYPES).describe("Only projects of this type").optional(),
      state: z.array(STATE).describe("Only these states").optional(),
      live: flag("Fetch each pull request and issue first, instead of using the last poll"),
    },
  },
  {
    command: "task:plan",
    toolset: "minimal",
    effect: "reads",
    reachesOut: false,
    description: "Read the plan of a task's latest agent run. It is an error if the run failed, or has not ended: " +
      "this tool cannot wait, so ask again later. A plan with missing_sections is incomplete.",
    input: ONE_RUN,
  },
  {
    command: "task:start",
    toolset: "curated",
    effect: "changes",
    reachesOut: true,
    description: "Start a task: a branch, a worktree, and an analyst that writes a plan in the background. " +
      "An issue that has a task already is reused.",
    input: {
      input: text("An issue's link, number or key; a pull request's link; or the user's whole description")
        .transform((input) => [input]),
      project: PROJECT,
      base: text("Stack the task on this branch").optional(),
      no_analyst: flag("Do not launch the analyst"),
    },
  },
  {
    command: "task:waiting",
    toolset: "curated",
    effect: "changes",
    reachesOut: true,
    description: "Pause a task or, if it is paused (state `waiting`), resume it.",
    input: TASK,
  },
  {
    command: "task:relaunch",
    toolset: "curated",
    effect: "changes",
    reachesOut: true,
    description: "Launch the agent of the task's state again, for a new plan.",
    input: { ...TASK, only: z.enum([...ANALYST_NAMES, STARTUP_SCRIPT]).describe("Launch this one").optional() },
  },
  {
    command: "task:history",
    toolset: "curated",
    effect: "reads",
    reachesOut: false,
    description: "The states and agent runs of a task, open or closed, with their times and costs.",
    input: NAMED_TASK,
  },
  {
    command: "task:info",
    toolset: "full",
    effect: "reads",
    reachesOut: false,
    description: "A task's whole record.",
    input: TASK,
  },
  {
    command: "task:path",
    toolset: "full",
    effect: "reads",
    reachesOut: false,
    description: "The path of a task's worktree.",
    input: TASK,
  },
  {
    command: "task:precommit-check",
    toolset: "full",
    effect: "reads",
    reachesOut: true,
    description: "Whether a task may be shipped now, and to which remote and base branch.",
    input: TASK,
  },
  {
    command: "task:state",
    toolset: "full",
    effect: "changes",
    reachesOut: true,
    description: "Force a task into a state. Entering it may launch an agent, or mark the pull request draft or ready.",
    input: { state: STATE, ...TASK, no_trigger: flag("Skip what entering the state does") },
  },
  {
    command: "task:attach",
    toolset: "full",
    effect: "changes",
    reachesOut: false,
    description: "Make a task of an existing worktree. It launches nothing.",
    input: { folder: text("The worktree's absolute path"), state: STATE, project: PROJECT },
  },
  {
    command: "task:retrigger-ci",
    toolset: "full",
    effect: "changes",
    reachesOut: true,
    description: "Re-run a task's failed CI jobs, and put its pull request back in draft.",
    input: TASK,
  },
  {
    command: "task:skip-ci",
    toolset: "full",
    effect: "changes",
    reachesOut: true,
    description: "Mark the pull request of a task in `ci-red` ready for review, although CI is red.",
    input: TASK,
  },
  {
    command: "task:ask-review",
    toolset: "full",
    effect: "changes",
    reachesOut: true,
    description: "Ask the last round's reviewers to look again. It notifies them, and posts no comment.",
    input: TASK,
  },
  {
    command: "task:apply",
    toolset: "full",
    effect: "changes",
    reachesOut: false,
    description: "Apply the patch that the latest agent made in its sandbox to the task's worktree, uncommitted. " +
      "It applies all of it or nothing.",
    input: ONE_RUN,
  },
  {
    command: "task:restore",
    toolset: "full",
    effect: "changes",
    reachesOut: true,
    description: "Bring back a closed task, with its saved work and files. It overwrites nothing and launches nothing.",
    input: { ...NAMED_TASK, from: text("An earlier close of that branch, such as 20260302-091500").optional() },
  },
  {
    command: "task:close",
    toolset: "full",
    effect: "rewrites",
    reachesOut: true,
    description: "Remove a task's worktree and local branch. Refused while it has unpushed work or a live agent; " +
      "only the user can override that, in a terminal.",
    input: NAMED_TASK,
  },
  {
    command: "system:poll",
    toolset: "full",
    effect: "changes",
    reachesOut: true,
    description: "Check the pull requests now. This may move tasks, launch agents and close merged tasks.",
    input: { project: ONE_PROJECT },
  },
  {
    command: "sync:run",
    toolset: "full",
    effect: "rewrites",
    reachesOut: true,
    description: "Bring task branches up to date with their base, and push them. " +
      "With neither flag it only reports, unless the project sets sync.auto_apply.",
    input: { project: ONE_PROJECT, apply: flag("Rebase or merge, and push"), dry_run: flag("Only report") },
  },
  {
    command: "sync:undo",
    toolset: "full",
    effect: "rewrites",
    reachesOut: false,
    description: "Put a task's local branch back where it was before its last sync. Refused if it has changed since.",
    input: NAMED_TASK,
  },
  {
    command: "sync:log",
    toolset: "full",
    effect: "reads",
    reachesOut: false,
    description: "The reports of the last sync, or of earlier ones.",
    input: {
      project: ONE_PROJECT,
      history: flag("Past syncs, newest first"),
      limit: z.int().min(1).describe("With history: how many").optional(),
      only: z.array(z.enum(SYNC_ACTIONS)).describe("With history: only these outcomes").optional(),
    },
  },
  {
    command: "sync:main",
    toolset: "full",
    effect: "changes",
    reachesOut: true,
    description: "Fast-forward the primary checkouts that are clean.",
    input: { project: ONE_PROJECT, dry_run: flag("Only report") },
  },
];

export function toolsOf(toolset: Toolset): McpTool[] {
  if (toolset === "channel") return [];
  return TOOLS.filter((tool) => TOOLSETS.indexOf(tool.toolset) <= TOOLSETS.indexOf(toolset));
}

/** `task:skip-ci` is `pablo_task_skip_ci`, so that an agent can follow a hint that names a command. */
export function toolName({ command }: McpTool): string {
  return `pablo_${command.replace(/[:-]/g, "_")}`;
}
