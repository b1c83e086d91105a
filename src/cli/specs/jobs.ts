import type { CommandSpec } from "../command.ts";

export const JOB_COMMANDS: readonly CommandSpec[] = [];
