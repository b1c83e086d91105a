import { join } from "node:path";
import { messageOf } from "../platform/errors.ts";
import type { Host } from "../platform/host.ts";
import { startDetached } from "../platform/program.ts";

/** Detached, since the opener may turn into the browser itself, which should outlive the dashboard. */
export function openInBrowser(host: Host, url: string): void {
  const opener = Deno.build.os === "darwin" ? "open" : "xdg-open";
  try {
    startDetached(host, [opener, url], { log: join(host.paths.logs, "web.log") });
  } catch (error) {
    host.warn(`${messageOf(error)}. Open ${url} yourself.`);
  }
}
