import { AGENT_NAMES, ANALYST_NAMES, STARTUP_SCRIPT } from "../../domain/agent_name.ts";
import { PROJECT_TYPES } from "../../domain/project_type.ts";
import { STATE_NAMES } from "../../domain/state_name.ts";
import type { ArgumentSpec, CommandSpec, OptionSpec } from "../command.ts";
import { BRANCH_ARGUMENT, FORMAT_OPTION, PROJECT_OPTION, TASK_OPTIONS, YES_OPTION } from "./shared.ts";

export const RELAUNCHABLE = [...ANALYST_NAMES, STARTUP_SCRIPT] as const;

export const AGENT_OPTION: OptionSpec = {
  flags: "--agent <agent>",
  description: "that agent's latest run, instead of the task's",
  choices: AGENT_NAMES,
};

const STATE_ARGUMENT: ArgumentSpec = { syntax: "<state>", description: "the state", choices: STATE_NAMES };
const ON_A_TASK = { arguments: [BRANCH_ARGUMENT], options: TASK_OPTIONS };

export const TASK_COMMANDS: readonly CommandSpec[] = [
  {
    name: "task:start",
    aliases: ["start"],
    summary: "Start a task: a branch, a worktree and a first plan",
    arguments: [{
      syntax: "<input...>",
      description: "an issue's link, number or key; several of those; a pull request's link; or a prompt",
    }],
    options: [
      PROJECT_OPTION,
      { flags: "--base <branch>", description: "stack the task on this branch", completes: "branch" },
      { flags: "--no-analyst", description: "do not launch task-analyst" },
      { flags: "--yolo", description: "carry out each plan and ship it, without you" },
      { flags: "--no-yolo", description: "do not, whatever yolo.enabled says" },
      FORMAT_OPTION,
    ],
    examples: [
      "pablo task:start 45",
      "pablo task:start 45 46",
      "pablo task:start 45 keep the old URL working",
      "pablo task:start OPS-12",
      "pablo task:start https://github.com/acme/shop/issues/45",
      'pablo task:start "Round totals to the cent" --project shop',
    ],
    load: () => import("../commands/task_start.ts"),
  },
  {
    name: "task:list",
    aliases: ["tasks"],
    summary: "Show what needs you, why, and the next command",
    options: [
      { flags: "--live", description: "fetch every task's pull request and issue first" },
      { flags: "--refresh", description: "poll first, which may move tasks and launch agents" },
      { ...PROJECT_OPTION, description: "only this project" },
      { flags: "--type <type>", description: "only projects of this type", choices: PROJECT_TYPES },
      {
        flags: "--state <state>",
        description: "only these states; repeatable",
        choices: STATE_NAMES,
        repeatable: true,
      },
      FORMAT_OPTION,
    ],
    examples: ["pablo task:list", "pablo task:list --state ci-red,request-changes --format=json"],
    load: () => import("../commands/task_list.ts"),
  },
  {
    name: "task:plan",
    summary: "Print the latest agent's plan, and its patch",
    details: "Exits with 1 if there is no run, or the run did not succeed.",
    arguments: [BRANCH_ARGUMENT],
    options: [
      AGENT_OPTION,
      { flags: "--wait", description: "wait until none of the task's runs is queued or running" },
      ...TASK_OPTIONS,
      FORMAT_OPTION,
    ],
    examples: ["pablo task:plan --wait", "pablo task:plan --agent ci-analyst shop-45"],
    load: () => import("../commands/task_plan.ts"),
  },
  {
    name: "task:apply",
    summary: "Apply the patch that the latest agent made in its sandbox",
    details: "Applies all of it, unstaged and uncommitted, or changes nothing and exits with 1. task:plan shows it.",
    arguments: [BRANCH_ARGUMENT],
    options: [AGENT_OPTION, ...TASK_OPTIONS, FORMAT_OPTION],
    examples: ["pablo task:apply", "pablo task:apply --agent ci-analyst shop-45"],
    load: () => import("../commands/task_apply.ts"),
  },
  {
    name: "task:work",
    summary: "Open your own writable session on a new plan, or continue the last one",
    arguments: [BRANCH_ARGUMENT],
    options: [{ ...AGENT_OPTION, description: "start from that analyst's latest plan, even an old one" }, {
      flags: "--blank",
      description: "open a new session without a plan",
    }, ...TASK_OPTIONS],
    examples: ["pablo task:work shop-45"],
    load: () => import("../commands/task_work.ts"),
  },
  {
    name: "task:switch",
    summary: "Change the shell's folder to a task's worktree",
    details: "It needs the shell function that system:install sets up for bash, zsh and fish.",
    arguments: [{ ...BRANCH_ARGUMENT, description: "the task (default: pick one from a list)" }],
    options: TASK_OPTIONS,
    examples: ["pablo task:switch", "pablo task:switch 45"],
    load: () => import("../commands/task_switch.ts"),
  },
  {
    name: "task:open",
    summary: "Open the task's pull request, or else its issue, in the browser",
    arguments: [BRANCH_ARGUMENT],
    options: [
      { flags: "--issue", description: "open the issue" },
      { flags: "--print", description: "only print the address" },
      ...TASK_OPTIONS,
    ],
    examples: ["pablo task:open", "pablo task:open --issue 45"],
    load: () => import("../commands/task_open.ts"),
  },
  {
    name: "task:path",
    summary: "Print the task's worktree",
    ...ON_A_TASK,
    examples: ['cd "$(pablo task:path shop-45)"'],
    load: () => import("../commands/task_path.ts"),
  },
  {
    name: "task:info",
    summary: "Print the task's record as JSON",
    arguments: [{
      ...BRANCH_ARGUMENT,
      description: 'the task, or "current" for the worktree you are in (the default)',
    }],
    options: [...TASK_OPTIONS, FORMAT_OPTION],
    examples: ["pablo task:info shop-45"],
    load: () => import("../commands/task_info.ts"),
  },
  {
    name: "task:state",
    summary: "Force a state",
    arguments: [STATE_ARGUMENT, BRANCH_ARGUMENT],
    options: [{ flags: "--no-trigger", description: "skip what entering the state does" }, ...TASK_OPTIONS],
    examples: ["pablo task:state draft", "pablo task:state ci-red --no-trigger shop-45"],
    load: () => import("../commands/task_state.ts"),
  },
  {
    name: "task:waiting",
    summary: "Pause a task, or resume it",
    ...ON_A_TASK,
    examples: ["pablo task:waiting shop-45"],
    load: () => import("../commands/task_waiting.ts"),
  },
  {
    name: "task:yolo",
    summary: "Let PABLO carry out a task's plans and ship them, or stop that",
    details: "It resets the count of rounds. With on, a plan that is ready is taken up at once.",
    arguments: [
      { syntax: "<mode>", description: "project follows yolo.enabled", choices: ["on", "off", "project"] },
      BRANCH_ARGUMENT,
    ],
    options: TASK_OPTIONS,
    examples: ["pablo task:yolo on shop-45", "pablo task:yolo off"],
    load: () => import("../commands/task_yolo.ts"),
  },
  {
    name: "task:attach",
    aliases: ["attach"],
    summary: "Make a task of the worktree you are in",
    details: "It launches nothing and leaves the pull request as it is.",
    arguments: [STATE_ARGUMENT],
    options: [PROJECT_OPTION],
    examples: ["pablo task:attach in-progress"],
    load: () => import("../commands/task_attach.ts"),
  },
  {
    name: "task:relaunch",
    summary: "Launch the state's agent again",
    arguments: [BRANCH_ARGUMENT],
    options: [{ flags: "--only <agent>", description: "launch this one", choices: RELAUNCHABLE }, ...TASK_OPTIONS],
    examples: ["pablo task:relaunch", "pablo task:relaunch --only=startup-script shop-45"],
    load: () => import("../commands/task_relaunch.ts"),
  },
  {
    name: "task:retrigger-ci",
    summary: "Re-run the failed CI jobs and go back to draft",
    details: "Reviews that were already given still count.",
    ...ON_A_TASK,
    examples: ["pablo task:retrigger-ci shop-45"],
    load: () => import("../commands/task_retrigger_ci.ts"),
  },
  {
    name: "task:ask-review",
    summary: "Ask the last round's reviewers to look again",
    details: "It leaves out bots, and those who have approved this round. It posts no comment, and moves no task.",
    ...ON_A_TASK,
    examples: ["pablo task:ask-review shop-45"],
    load: () => import("../commands/task_ask_review.ts"),
  },
  {
    name: "task:skip-ci",
    summary: "Ask for a review although CI is red",
    ...ON_A_TASK,
    examples: ["pablo task:skip-ci shop-45"],
    load: () => import("../commands/task_skip_ci.ts"),
  },
  {
    name: "task:precommit-check",
    summary: "Tell /pablo-commit-and-pr whether and where to ship",
    details: "Prints one line of JSON. Exits with 0 even when shipping is not allowed, and with 2 outside a task.",
    arguments: [BRANCH_ARGUMENT],
    options: [{ flags: "--json", description: "print JSON (it always does)" }, ...TASK_OPTIONS],
    examples: ["pablo task:precommit-check --json"],
    load: () => import("../commands/task_precommit_check.ts"),
  },
  {
    name: "task:close",
    summary: "Remove a task's worktree and local branch, losing nothing",
    details: "The pull request and the remote branch stay. Uncommitted or unpushed work stops the close. " +
      "Ignored files go to the trash, unless they can be rebuilt.",
    arguments: [BRANCH_ARGUMENT],
    options: [
      { ...YES_OPTION, description: "do not ask, and stop the task's agents" },
      { flags: "--discard-changes", description: "close anyway, after saving the work under a trash ref" },
      { flags: "--skip-teardown", description: "do not run teardown_script" },
      ...TASK_OPTIONS,
    ],
    examples: ["pablo task:close shop-45", "pablo task:close --discard-changes --yes"],
    load: () => import("../commands/task_close.ts"),
  },
  {
    name: "task:restore",
    summary: "Bring back a closed task, with its saved work and files",
    details: "It overwrites nothing and launches nothing. The trash keeps work and files for 30 days.",
    arguments: [{ syntax: "<branch>", description: "the closed task" }],
    options: [
      { flags: "--from <time>", description: "an earlier close of that branch, such as 20260302-091500" },
      { ...PROJECT_OPTION, description: "the project, when several have closed that branch" },
    ],
    examples: ["pablo task:restore shop-45"],
    load: () => import("../commands/task_restore.ts"),
  },
];
