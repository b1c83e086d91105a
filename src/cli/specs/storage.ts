import type { CommandSpec } from "../command.ts";

export const STORAGE_COMMANDS: readonly CommandSpec[] = [];
