import { Buffer } from "node:buffer";
import { writeFileAtomically } from "../platform/atomic_file.ts";
import { MINUTE_MS } from "../platform/clock.ts";
import { PabloError } from "../platform/errors.ts";
import { isSymlink, pathExists, realPath, removePath, unlessAbsent } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { runInGroup } from "../platform/process_group.ts";
import { ownExecutable } from "../platform/self.ts";
import { type InstallChange, rememberIfNew } from "./changes.ts";
import { binFolder, installedExecutable } from "./locations.ts";

/** The release that the file says it is; null when it does not answer as PABLO. */
export async function releaseOf(host: Host, path: string): Promise<string | null> {
  const result = await runInGroup(host, [path, "--version"], { cwd: "/", timeoutMs: 2 * MINUTE_MS }).catch(() => null);
  return result?.code === 0 ? /^pablo (v\d+\.\d+\.\d+\S*)\s*$/.exec(result.stdout)?.[1] ?? null : null;
}

/** True when nothing but PABLO, or nothing at all, is at the path. */
export async function isPlaceOurs(host: Host, path: string): Promise<boolean> {
  return !pathExists(path) || isRunningFrom(host, path) || await releaseOf(host, path) !== null;
}

/** The executable to install, once it is certain that it may be. */
export async function executableToInstall(host: Host): Promise<string> {
  const own = ownExecutable(host);
  if (!own) {
    throw new PabloError("Cannot install: PABLO is running from its sources", { hint: "Run: deno task install" });
  }
  if (await isPlaceOurs(host, installedExecutable(host))) return own;
  throw new PabloError(`Cannot install to "${installedExecutable(host)}": what is there does not answer as PABLO`, {
    hint: "Move it away and try again. Nothing was changed.",
  });
}

export function placeExecutable(host: Host, source: string): InstallChange {
  const path = installedExecutable(host);
  if (isRunningFrom(host, path)) return { path, kind: "unchanged" };
  const bytes = Deno.readFileSync(source);
  const before = unlessAbsent(() => Deno.readFileSync(path));
  if (before && Buffer.compare(before, bytes) === 0) return { path, kind: "unchanged" };
  rememberIfNew(host, binFolder(host));
  writeExecutable(path, bytes);
  return { path, kind: before ? "updated" : "created" };
}

/** The new file takes the name in one step, and processes started from the old one keep theirs. */
export function writeExecutable(path: string, bytes: Uint8Array): void {
  // A link's target, such as a checkout's build, is not PABLO's to overwrite.
  if (isSymlink(path)) removePath(path);
  writeFileAtomically(path, bytes, { mode: 0o755 });
}

function isRunningFrom(host: Host, path: string): boolean {
  const own = ownExecutable(host);
  return own !== null && realPath(own) === realPath(path);
}
