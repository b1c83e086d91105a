import { uninstall } from "../../install/uninstall.ts";
import type { Call } from "../command.ts";
import { printChanges } from "../install_output.ts";

export async function run(call: Call): Promise<void> {
  const { changes, notes } = await uninstall(call.host, Deno.build.os);
  printChanges(call, changes);
  const removedAny = changes.some(({ kind }) => kind !== "foreign");
  call.terminal.print([removedAny ? "PABLO is uninstalled." : "There was nothing to remove.", ...notes].join("\n"));
}
