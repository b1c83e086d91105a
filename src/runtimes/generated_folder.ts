import { join } from "node:path";
import { absolutePath, type Host } from "../platform/host.ts";
import type { RuntimeInfo } from "./runtime.ts";

/** Where a runtime's generated files are kept on this machine. */
export function generatedFolder(host: Host, { folder, folderVariable }: RuntimeInfo): string {
  const moved = folderVariable && host.env[folderVariable];
  return moved ? absolutePath(host, moved) : join(host.paths.runtime, folder);
}
