import { join, resolve } from "node:path";
import type { Host } from "../platform/host.ts";
import { expandHome } from "../platform/paths.ts";
import type { RuntimeInfo } from "./runtime.ts";

/** Where a runtime's generated files are kept on this machine. */
export function generatedFolder(host: Host, { folder, folderVariable }: RuntimeInfo): string {
  const moved = folderVariable && host.env[folderVariable];
  return moved ? resolve(host.cwd, expandHome(moved, host.env)) : join(host.paths.runtime, folder);
}
