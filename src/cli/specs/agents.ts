import type { CommandSpec } from "../command.ts";

export const AGENT_COMMANDS: readonly CommandSpec[] = [];
