import { loadConfig, warnOfBrokenProjects } from "../../config/load_config.ts";
import { describeSessionStart, sessionStart } from "../../mcp/session_start.ts";
import { printable } from "../../platform/printable.ts";
import type { Call } from "../command.ts";
import { warnOfStaleData } from "../warn_of_stale_data.ts";

export async function run({ host, terminal, wantsJson }: Call): Promise<void> {
  const config = await loadConfig(host);
  warnOfBrokenProjects(host, config);
  warnOfStaleData(host, config.projects);
  const session = await sessionStart(host, config);
  if (wantsJson) terminal.printJson(session);
  else terminal.print(printable(describeSessionStart(session, host.now())));
}
