import type { CommandSpec } from "../command.ts";

export const INSTALL_COMMANDS: readonly CommandSpec[] = [];
