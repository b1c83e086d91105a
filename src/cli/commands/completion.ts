import { COMPLETION_SCRIPTS } from "../../install/completion/scripts.ts";
import { SHELL_NAMES } from "../../install/completion/shells.ts";
import type { Call } from "../command.ts";

export function run(call: Call): void {
  const shell = call.choice("shell", SHELL_NAMES);
  if (shell) call.terminal.write(COMPLETION_SCRIPTS[shell]);
}
