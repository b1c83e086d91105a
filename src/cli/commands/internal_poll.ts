import { pollChanged } from "../../dispatch/watch/poll_changed.ts";
import type { Call } from "../command.ts";

export async function run({ host, terminal, required, list }: Call): Promise<void> {
  terminal.printJson(await pollChanged(host, required("project"), list("branches")));
}
