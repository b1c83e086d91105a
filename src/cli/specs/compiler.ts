import type { CommandSpec } from "../command.ts";

export const COMPILER_COMMANDS: readonly CommandSpec[] = [];
