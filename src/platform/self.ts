import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { writeFileAtomically } from "./atomic_file.ts";
import { readText } from "./files.ts";
import type { Host } from "./host.ts";
import { shellQuote } from "./shell_quote.ts";

/** The file that this process was started from, compiled or portable. Null when running from source. */
export function ownExecutable(host: Host): string | null {
  // Linux adds this to the path once an update has put another file in its place.
  if (Deno.build.standalone) return Deno.execPath().replace(/ \(deleted\)$/, "");
  return import.meta.url.endsWith(".ts") ? null : host.env.PABLO_PORTABLE_PATH ?? null;
}

/** The path that supervisors, hooks and services run to start PABLO, whatever folder they are in. */
export function callbackExecutable(host: Host): string {
  return host.env.PABLO_SHIM || (ownExecutable(host) ?? sourceShim(host));
}

function sourceShim(host: Host): string {
  const inCheckout = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url));
  const run = [Deno.execPath(), "run", "--allow-all", "--quiet", "--config", inCheckout("deno.json")];
  const script = `#!/bin/sh\nexec ${shellQuote(...run, inCheckout("src/main.ts"))} "$@"\n`;
  const path = join(host.paths.runtime, "pablo-from-source");
  if (readText(path) !== script) writeFileAtomically(path, script, { mode: 0o755 });
  return path;
}
