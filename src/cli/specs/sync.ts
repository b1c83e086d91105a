import type { CommandSpec } from "../command.ts";

export const SYNC_COMMANDS: readonly CommandSpec[] = [];
