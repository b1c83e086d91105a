import { join } from "node:path";
import { readPieces } from "../platform/file_pieces.ts";
import { listFolder, removePath, unlessAbsent } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { runProgram } from "../platform/program.ts";
import { inHome, installedExecutable } from "./locations.ts";

/** Where portable builds unpack themselves, each into a folder named by its hash. See `portable_header.sh`. */
export function unpackFolder(host: Host): string {
  return join(host.env.XDG_CACHE_HOME || inHome(host, ".cache"), "pablo");
}

export function unpackedBuilds(host: Host): string[] {
  const folder = unpackFolder(host);
  return listFolder(folder).filter(({ name }) => /^[0-9a-f]{16}$/.test(name)).map(({ name }) => join(folder, name));
}

/**
 * The copies that neither a process nor the installed executable runs from. A process loads its code as it goes, and
 * those of the first release hold no lock on it, so `ps` is asked. Where that fails, every copy counts as in use.
 */
export async function unusedBuilds(host: Host): Promise<string[]> {
  const builds = unpackedBuilds(host);
  const listing = builds.length > 0
    ? await runProgram(host, ["ps", "axww", "-o", "command="], { cwd: "/" }).catch(() => null)
    : null;
  if (listing?.code !== 0) return [];
  const uses = listing.stdout + startOfInstalled(host);
  const isUnpacking = (path: string): boolean => listFolder(path).some(({ name }) => name.startsWith("unpacking."));
  return builds.filter((path) => !uses.includes(path.slice(path.lastIndexOf("/pablo/"))) && !isUnpacking(path));
}

export async function removeUnusedBuilds(host: Host): Promise<void> {
  (await unusedBuilds(host)).forEach(removeBuild);
}

export function removeBuild(path: string): void {
  // In one step, so that a build which starts again finds all of its code or none.
  unlessAbsent(() => Deno.renameSync(join(path, "app"), join(path, crypto.randomUUID())));
  removePath(path);
}

function startOfInstalled(host: Host): string {
  return unlessAbsent(() => {
    const [start] = readPieces(installedExecutable(host));
    return new TextDecoder().decode(start);
  }) ?? "";
}
