import type { CommandSpec } from "../command.ts";

export const TASK_COMMANDS: readonly CommandSpec[] = [];
