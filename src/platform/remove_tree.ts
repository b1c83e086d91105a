import { join } from "node:path";
import { isDirectory, isSymlink, listFolder, removePath, unlessAbsent } from "./files.ts";

/** As {@link removePath}, but also for the read-only folders that some tools leave, such as Go with its modules. */
export function removeTree(path: string): void {
  if (isDirectory(path) && !isSymlink(path)) unlock(path);
  removePath(path);
}

function unlock(folder: string): void {
  const { mode } = Deno.lstatSync(folder);
  if (mode !== null && (mode & 0o700) !== 0o700) Deno.chmodSync(folder, 0o700);
  // A folder whose name is not UTF-8 is listed under a name that does not exist.
  for (const entry of listFolder(folder)) if (entry.isDirectory) unlessAbsent(() => unlock(join(folder, entry.name)));
}
