import { basename, dirname, join } from "node:path";
import { PabloError, systemMessageOf } from "../../platform/errors.ts";
import { isDirectory, isInside, pathExists, realPath, unlessAbsent } from "../../platform/files.ts";
import { COMPILED_FOLDER } from "../../runtimes/shared/guard_contract.ts";
import { LARGEST_FILE, MIB } from "./read_sources.ts";
import { isInRepository, SOURCES_FOLDER } from "./top.ts";

export interface FoundOutput {
  /** The path with its links followed. */
  real: string;
  /** Null when nothing is there. */
  content: Uint8Array | null;
  mode: number | null;
}

const MOVE_AWAY = { hint: "Move it away, and compile again." };

/** Looks at what lies where an output belongs. The function throws where none may be written. */
export function outputFinder(top: string): (path: string) => FoundOutput {
  const folders = new Map<string, { real: string; exists: boolean }>();
  const folderOf = (path: string): { real: string; exists: boolean } => {
    let folder = folders.get(path);
    if (folder) return folder;
    const exists = isDirectory(join(top, path));
    if (!exists && pathExists(join(top, path))) throw new PabloError(`"${path}" is not a folder`, MOVE_AWAY);
    folder = { real: exists ? realPath(join(top, path)) : join(folderOf(dirname(path)).real, basename(path)), exists };
    checkPlace(folder.real, path, top);
    folders.set(path, folder);
    return folder;
  };
  return (path) => {
    try {
      const folder = folderOf(dirname(path));
      let real = join(folder.real, basename(path));
      let info = folder.exists ? unlessAbsent(() => Deno.lstatSync(real)) : null;
      if (!info) return { real, content: null, mode: null };
      if (info.isSymlink) {
        real = realPath(real);
        checkPlace(real, path, top);
        info = Deno.lstatSync(real);
      }
      if (!info.isFile) throw new PabloError("a folder or a broken link lies where a file belongs", MOVE_AWAY);
      if (info.size > LARGEST_FILE) {
        throw new PabloError(`the file is larger than ${LARGEST_FILE / MIB} MiB`, MOVE_AWAY);
      }
      return { real, content: Deno.readFileSync(real), mode: info.mode };
    } catch (error) {
      throw error instanceof PabloError ? error : new PabloError(`cannot be read: ${systemMessageOf(error)}`);
    }
  };
}

function checkPlace(real: string, path: string, top: string): void {
  if (real === join(top, path)) return;
  const hint = "Remove the link, or leave that target out in .pablo/compile.yaml.";
  if (!isInRepository(real, top)) throw new PabloError("a link leads out of the repository", { hint });
  if (isInside(real, join(top, SOURCES_FOLDER)) && !isInside(real, join(top, COMPILED_FOLDER))) {
    throw new PabloError("a link leads into the sources", { hint });
  }
}
