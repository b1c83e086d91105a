import { join } from "node:path";
import { pauseDispatch } from "../install/dispatch_pause.ts";
import { writeFileAtomically } from "../platform/atomic_file.ts";
import { compactTimestamp } from "../platform/clock.ts";
import { PabloError } from "../platform/errors.ts";
import { readPieces } from "../platform/file_pieces.ts";
import { pathExists, removePath, targetExists } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { sha256OfPieces } from "../platform/sha256.ts";
import { listSupervisedRuns } from "../runs/run_store.ts";
import { ARCHIVE_ROOTS, backupsFolder, filesUnder, freePath, locationOf, RUNS_ROOT, TRANSIENT_NAME } from "./layout.ts";
import type { Archive, ArchivedFile } from "./read_archive.ts";

export type Part = keyof typeof ARCHIVE_ROOTS;

/** One file to write, or with no content, to remove. */
interface RestoredFile {
  name: string;
  path: string;
  content: ArchivedFile | null;
}

export interface RestorePlan {
  /** What is absent here. It is restored whatever the answers. */
  additions: RestoredFile[];
  /** What would overwrite or remove something, by the question that guards it. */
  replacements: Record<Part, RestoredFile[]>;
}

export function planRestore(host: Host, { files }: Archive): RestorePlan {
  const plan: RestorePlan = { additions: [], replacements: { configuration: [], data: [] } };
  const archivedUnder = (root: string, location: string): (RestoredFile & { content: ArchivedFile })[] =>
    [...files].filter(([name]) => `${name}/`.startsWith(`${root}/`) && !TRANSIENT_NAME.test(name))
      .map(([name, content]) => ({ name, path: join(location, name.slice(root.length)), content }));

  for (const part of ["configuration", "data"] as const) {
    for (const root of ARCHIVE_ROOTS[part]) {
      const archived = archivedUnder(root, locationOf(host, root));
      // A root with a dot in its name is a file, and the others are folders.
      if (archived.some(({ name }) => (name === root) !== root.includes("."))) {
        throw new PabloError(`Cannot restore: the archive's "${root}" is not PABLO's`, {
          hint: "Nothing was changed.",
        });
      }
      const present = new Map(filesUnder(root, locationOf(host, root)));
      for (const change of archived) {
        if (!present.delete(change.name)) plan.additions.push(change);
        else if (differs(change.path, change.content)) plan.replacements[part].push(change);
      }
      // A data folder is replaced whole, so that records and logs agree with each other.
      if (part !== "data" || archived.length === 0) continue;
      for (const [name, path] of present) plan.replacements.data.push({ name, path, content: null });
    }
  }
  plan.additions.push(...archivedUnder(RUNS_ROOT, host.paths.runs).filter(({ path }) => !pathExists(path)));
  return plan;
}

function differs(path: string, { size, pieces }: ArchivedFile): boolean {
  return Deno.statSync(path).size !== size || sha256OfPieces(readPieces(path)) !== sha256OfPieces(pieces());
}

/** Applies the plan's additions and the agreed replacements. Returns the folder that keeps what was replaced. */
export async function restoreFiles(host: Host, plan: RestorePlan, agreed: readonly Part[]): Promise<string | null> {
  using _noDispatcher = await pauseDispatch(host);
  const [live] = listSupervisedRuns(host);
  if (live && agreed.includes("data")) {
    throw new PabloError(`Cannot restore: ${live.agent} is ${live.status} for "${live.branch}"`, {
      hint: "Nothing was changed. Wait for it, or end it with pablo agent:stop.",
    });
  }
  const replacements = agreed.flatMap((part) => plan.replacements[part]);
  const keptIn = freePath(join(backupsFolder(host), `replaced-${compactTimestamp(host.now())}`));
  // Everything is copied aside before the first file changes.
  for (const { name, path } of replacements.filter(({ path }) => pathExists(path))) {
    writeFileAtomically(join(keptIn, name), readPieces(path), { mode: 0o600 });
  }
  // One that has appeared while the user was being asked is no longer an addition.
  const additions = plan.additions.filter(({ path }) => !targetExists(path));
  for (const { path, content } of [...replacements, ...additions]) {
    if (content) writeFileAtomically(path, content.pieces());
    else removePath(path);
  }
  return replacements.length > 0 ? keptIn : null;
}
