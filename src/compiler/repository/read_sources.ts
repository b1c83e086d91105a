import { join } from "node:path";
import { systemMessageOf } from "../../platform/errors.ts";
import { isInside, listFolder, pathExists } from "../../platform/files.ts";
import type { RepositoryFile } from "../../runtimes/target.ts";
import type { SourceProblem } from "./problem.ts";
import { isInRepository, SETTINGS_FILE, SOURCES_FOLDER } from "./top.ts";

export const MIB = 1024 * 1024;
/** For any one file. A file that is parsed has a lower limit. */
export const LARGEST_FILE = 20 * MIB;
const LARGEST_TOTAL = 100 * MIB;
const MOST_ENTRIES = 20_000;

export const READ = [SETTINGS_FILE, ...["agents", "commands", "skills"].map((folder) => `${SOURCES_FOLDER}/${folder}`)];

/** What git, the Finder, Python and editors leave in a folder. It is in no other checkout, so it cannot be a source. */
export const LITTER = /^(\.git|\.DS_Store|__pycache__|\.#.*|\..*\.sw[op]|.*~)$/;

export interface SourceFiles {
  files: RepositoryFile[];
  problems: SourceProblem[];
  /** The files that were left unread, as asked. */
  ignored: string[];
  /** The real folders that were read, which links may put anywhere in the repository. */
  folders: Set<string>;
  /** Whether a limit ended the reading. That is then the last problem. */
  isPartial: boolean;
}

/** Reads `compile.yaml` and all below the source folders. A link is followed only while it stays in the repository. */
export function readSources(
  top: string,
  paths: readonly string[] = READ,
  ignored: ReadonlySet<string> = new Set(),
): SourceFiles {
  const found: SourceFiles = { files: [], problems: [], ignored: [], folders: new Set(), isPartial: false };
  let [total, entries] = [0, 0];
  const isFull = (): boolean => total > LARGEST_TOTAL || entries > MOST_ENTRIES;

  const visit = (path: string, above: readonly string[]): void => {
    if (isFull()) return;
    const refuse = (message: string, hint?: string): void =>
      void found.problems.push({ file: path, line: 1, message, hint });
    try {
      const real = Deno.realPathSync(join(top, path));
      if (!isInRepository(real, top)) {
        return refuse("a link leads out of the repository", "Put a copy of what it leads to in its place.");
      }
      const { isDirectory, isFile, size, mode } = Deno.statSync(real);
      if (isFile && size > LARGEST_FILE) {
        return refuse(`the file is larger than the limit of ${LARGEST_FILE / MIB} MiB`);
      }
      entries++;
      if (isFile) total += size;
      if (isFull()) return refuse(`the sources pass the limit of ${LARGEST_TOTAL / MIB} MiB or ${MOST_ENTRIES} files`);
      found.folders.add(isDirectory ? real : join(real, ".."));
      if (isFile) found.files.push({ path, content: Deno.readFileSync(real), executable: isExecutable(mode) });
      else if (!isDirectory) refuse("this is neither a file nor a folder");
      else if (above.some((folder) => isInside(folder, real))) refuse("a link leads back to a folder that holds it");
      else {for (const { name } of listFolder(real)) {
          if (LITTER.test(name)) continue;
          if (ignored.has(join(real, name))) found.ignored.push(`${path}/${name}`);
          else visit(`${path}/${name}`, [...above, real]);
        }}
    } catch (error) {
      refuse(
        error instanceof Deno.errors.NotFound ? "a link leads nowhere" : `cannot be read: ${systemMessageOf(error)}`,
      );
    }
  };
  for (const path of paths) if (pathExists(join(top, path))) visit(path, [join(top, SOURCES_FOLDER)]);
  return { ...found, isPartial: isFull() };
}

/** Whether the owner may execute the file, which is the only permission that git records. */
export function isExecutable(mode: number | null): boolean {
  return ((mode ?? 0) & 0o100) !== 0;
}
