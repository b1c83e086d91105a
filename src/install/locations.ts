import { join } from "node:path";
import type { Host } from "../platform/host.ts";
import { homeFolder } from "../platform/paths.ts";

/** A parameter rather than `Deno.build.os`, so that the macOS layout can be tested on Linux. */
export type Platform = typeof Deno.build.os;

export function inHome(host: Host, ...parts: string[]): string {
  return join(homeFolder(host.env), ...parts);
}

export function binFolder(host: Host): string {
  return inHome(host, ".local/bin");
}

export function installedExecutable(host: Host): string {
  return join(binFolder(host), "pablo");
}

export function previousExecutable(host: Host): string {
  return join(binFolder(host), "pablo.previous");
}

export function fishFolder(host: Host): string {
  return join(host.env.XDG_CONFIG_HOME || inHome(host, ".config"), "fish");
}
