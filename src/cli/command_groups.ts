import type { CommandGroup } from "./command.ts";
import { AGENT_COMMANDS } from "./specs/agents.ts";
import { BUILTIN_COMMANDS } from "./specs/builtin.ts";
import { COMPILER_COMMANDS } from "./specs/compiler.ts";
import { HARNESS_COMMANDS } from "./specs/harnesses.ts";
import { INSIGHT_COMMANDS } from "./specs/insight.ts";
import { INSTALL_COMMANDS } from "./specs/install.ts";
import { JOB_COMMANDS } from "./specs/jobs.ts";
import { PROJECT_COMMANDS } from "./specs/projects.ts";
import { STORAGE_COMMANDS } from "./specs/storage.ts";
import { SYNC_COMMANDS } from "./specs/sync.ts";
import { TASK_COMMANDS } from "./specs/tasks.ts";

/** Every command, in the order of the help page. */
export const COMMAND_GROUPS: readonly CommandGroup[] = [
  { title: "Tasks", commands: TASK_COMMANDS },
  { title: "Agent runs", commands: AGENT_COMMANDS },
  { title: "Projects and configuration", commands: PROJECT_COMMANDS },
  { title: "Sync", commands: SYNC_COMMANDS },
  { title: "Dashboard and statistics", commands: INSIGHT_COMMANDS },
  { title: "Templates and permissions", commands: COMPILER_COMMANDS },
  { title: "Built-in runtime", commands: BUILTIN_COMMANDS },
  { title: "Your own agents", commands: HARNESS_COMMANDS },
  { title: "Background jobs", commands: JOB_COMMANDS },
  { title: "Backups", commands: STORAGE_COMMANDS },
  { title: "Installation", commands: INSTALL_COMMANDS },
];
