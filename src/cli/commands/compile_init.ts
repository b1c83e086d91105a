import { initRepository } from "../../compiler/repository/init_repository.ts";
import { requireTop, SETTINGS_FILE } from "../../compiler/repository/top.ts";
import type { Call } from "../command.ts";

export function run({ host, terminal }: Call): void {
  const written = initRepository(requireTop(host));
  if (written.length === 0) terminal.print(`${SETTINGS_FILE} is there already, so nothing was written.`);
  for (const path of written) terminal.print(`+ ${path}`);
  terminal.print("Next: pablo compile");
}
