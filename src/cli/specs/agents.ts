import { AGENT_NAMES, STARTUP_SCRIPT } from "../../domain/agent_name.ts";
import type { CommandSpec, OptionSpec } from "../command.ts";
import { BRANCH_ARGUMENT, FORMAT_OPTION, PROJECT_OPTION, TASK_OPTIONS, YES_OPTION } from "./shared.ts";
import { AGENT_OPTION } from "./tasks.ts";

const LAUNCH_OPTION: OptionSpec = { ...AGENT_OPTION, choices: [...AGENT_NAMES, STARTUP_SCRIPT] };

export const AGENT_COMMANDS: readonly CommandSpec[] = [
  {
    name: "agent:list",
    summary: "List the runs that are queued or running",
    options: [{ ...PROJECT_OPTION, description: "only that project's runs" }, FORMAT_OPTION],
    examples: ["pablo agent:list", "pablo agent:list --project shop --format=json"],
    load: () => import("../commands/agent_list.ts"),
  },
  {
    name: "agent:logs",
    summary: "Print the log of the task's latest run",
    arguments: [BRANCH_ARGUMENT],
    options: [
      { flags: "-f, --follow", description: "keep printing until the run ends" },
      LAUNCH_OPTION,
      ...TASK_OPTIONS,
    ],
    examples: ["pablo agent:logs --follow", "pablo agent:logs --agent startup-script shop-45"],
    load: () => import("../commands/agent_logs.ts"),
  },
  {
    name: "agent:stop",
    summary: "Stop the task's queued and running runs",
    details: "Sends SIGTERM to each run's process group, and SIGKILL ten seconds later.",
    arguments: [BRANCH_ARGUMENT],
    options: [{ ...LAUNCH_OPTION, description: "stop only that agent" }, YES_OPTION, ...TASK_OPTIONS],
    examples: ["pablo agent:stop shop-45", "pablo agent:stop --agent ci-analyst --yes"],
    load: () => import("../commands/agent_stop.ts"),
  },
  {
    name: "agent:resume",
    summary: "Reopen the latest run's session, under the same guard",
    details: "The agent can do no more than it could in the run. For a session that can edit, use task:work.",
    arguments: [BRANCH_ARGUMENT],
    options: [AGENT_OPTION, ...TASK_OPTIONS],
    examples: ["pablo agent:resume", "pablo agent:resume --agent pr-feedback shop-45"],
    load: () => import("../commands/agent_resume.ts"),
  },
  {
    name: "sandbox",
    summary: "For agents: run the Bash script on standard input in the run's sandbox",
    details: "Exits as the script did, with 124 if it passed a limit, or with 125 if the sandbox did not start. " +
      "Outside a run that has a sandbox, it runs nothing.",
    examples: ["pablo sandbox <<<'npm test'"],
    load: () => import("../commands/sandbox.ts"),
  },
  {
    name: "internal:name-workspace",
    summary: "Name a task's workspace in the agent backend",
    hidden: true,
    arguments: [BRANCH_ARGUMENT],
    options: TASK_OPTIONS,
    load: () => import("../commands/internal_name_workspace.ts"),
  },
];
