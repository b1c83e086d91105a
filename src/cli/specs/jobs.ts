import type { CommandSpec } from "../command.ts";
import { PROJECT_ARGUMENT } from "./shared.ts";

export const JOB_COMMANDS: readonly CommandSpec[] = [
  {
    name: "system:poll",
    summary: "Check every task's pull request now, and move the tasks on",
    arguments: [PROJECT_ARGUMENT],
    examples: ["pablo system:poll", "pablo system:poll shop"],
    load: () => import("../commands/system_poll.ts"),
  },
  {
    name: "system:dispatch",
    summary: "Run the jobs that are due; the scheduler calls this",
    options: [{
      flags: "--watch",
      description: "stay: react to pull requests within seconds, and repeat at every tick",
    }],
    examples: ["pablo system:dispatch --watch"],
    load: () => import("../commands/system_dispatch.ts"),
  },
  {
    name: "internal:poll",
    summary: "Poll the tasks that the watcher saw change",
    hidden: true,
    arguments: [
      { syntax: "<project>", description: "their project" },
      { syntax: "[branches...]", description: "their branches" },
    ],
    load: () => import("../commands/internal_poll.ts"),
  },
  {
    name: "internal:run",
    summary: "Supervise one run",
    hidden: true,
    arguments: [{ syntax: "<folder>", description: "the run's folder" }],
    options: [{ flags: "--in-terminal", description: "this is the terminal that the backend opened for it" }],
    load: () => import("../commands/internal_run.ts"),
  },
];
