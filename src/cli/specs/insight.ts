import type { CommandSpec } from "../command.ts";

export const INSIGHT_COMMANDS: readonly CommandSpec[] = [];
