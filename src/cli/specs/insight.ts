import { GROUPINGS } from "../../analytics/grouping.ts";
import { AGENT_NAMES, STARTUP_SCRIPT } from "../../domain/agent_name.ts";
import { PROJECT_TYPES } from "../../domain/project_type.ts";
import type { CommandSpec } from "../command.ts";
import { FORMAT_OPTION, PROJECT_OPTION } from "./shared.ts";

export const INSIGHT_COMMANDS: readonly CommandSpec[] = [
  {
    name: "web",
    summary: "Serve the dashboard on this machine",
    details: "It listens on 127.0.0.1 until you stop it.",
    options: [
      { flags: "-p, --port <n>", description: "the port; 0 takes a free one (default: dashboard_port)" },
      { flags: "--open", description: "open it in the browser" },
    ],
    examples: ["pablo web --open"],
    load: () => import("../commands/web.ts"),
  },
  {
    name: "stats",
    summary: "Show task, agent, token and cost statistics",
    options: [
      { flags: "--days <n>", description: "the period; 0 is all time (default: 30)" },
      { ...PROJECT_OPTION, description: "only this project" },
      { flags: "--type <type>", description: "only projects of this type", choices: PROJECT_TYPES },
      { flags: "--agent <name>", description: "only this agent's runs", choices: [...AGENT_NAMES, STARTUP_SCRIPT] },
      { flags: "--by <group>", description: "break the runs down instead", choices: GROUPINGS },
      { flags: "--limit <n>", description: "rows of the breakdown; 0 is all (default: 20)" },
      { ...FORMAT_OPTION, choices: [...FORMAT_OPTION.choices ?? [], "csv"] },
    ],
    examples: ["pablo stats --days 7", "pablo stats --by model", "pablo stats --by task --limit 0 --format csv"],
    load: () => import("../commands/stats.ts"),
  },
  {
    name: "task:history",
    summary: "Show a task's states and agent runs in time order",
    details: "It reads the analytics log, so it also works for a task that has been closed.",
    arguments: [{ syntax: "<branch>", description: "the task", completes: "branch" }],
    options: [{ ...PROJECT_OPTION, description: "the project, when several have that branch" }, FORMAT_OPTION],
    examples: ["pablo task:history shop-45"],
    load: () => import("../commands/task_history.ts"),
  },
  {
    name: "system:repair-merge-flags",
    summary: "Correct closes that were logged as not merged, though their pull request was",
    options: [{ flags: "--dry-run", description: "only say what would change" }, {
      ...PROJECT_OPTION,
      description: "only this project",
    }],
    examples: ["pablo system:repair-merge-flags --dry-run"],
    load: () => import("../commands/system_repair_merge_flags.ts"),
  },
];
