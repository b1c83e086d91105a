import { loadConfig } from "../../config/load_config.ts";
import { openInBrowser } from "../../dashboard/open_in_browser.ts";
import { serveDashboard } from "../../dashboard/serve.ts";
import type { Call } from "../command.ts";

export async function run(call: Call): Promise<void> {
  const { host, terminal } = call;
  const port = call.integer("port", { max: 65_535 });
  const config = await loadConfig(host);
  // This throws for an invalid list, which a running server could only ignore.
  config.setting("dashboard_trusted_hosts");
  const { url, finished } = serveDashboard(host, port ?? config.setting("dashboard_port"));
  terminal.print(`The dashboard is at ${url}`);
  if (call.flag("open")) openInBrowser(host, url);
  await finished;
}
