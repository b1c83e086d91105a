import type { CommandSpec } from "../command.ts";

export const HARNESS_COMMANDS: readonly CommandSpec[] = [];
