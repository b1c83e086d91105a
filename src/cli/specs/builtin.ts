import type { CommandSpec } from "../command.ts";

export const BUILTIN_COMMANDS: readonly CommandSpec[] = [];
