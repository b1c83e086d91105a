import { basename, dirname, join, resolve } from "node:path";
import { PabloError, systemMessageOf } from "./errors.ts";
import { writeWhole } from "./file_pieces.ts";
import { formatJson, isSymlink, realPath, removePath, unlessAbsent } from "./files.ts";

export interface WriteOptions {
  /** Defaults to the mode of the file being replaced. */
  mode?: number;
}

/**
 * Replaces a file in one step, so that a crash or a full disk leaves the previous content whole.
 * Links are followed and kept, and missing folders are created.
 */
export function writeFileAtomically(
  path: string,
  content: string | Uint8Array | Iterable<Uint8Array>,
  options: WriteOptions = {},
): void {
  let sibling: string | undefined;
  try {
    const target = followLinks(path);
    Deno.mkdirSync(dirname(target), { recursive: true });
    const mode = options.mode ?? unlessAbsent(() => Deno.statSync(target).mode) ?? undefined;
    sibling = join(dirname(target), `.${basename(target).slice(0, 40)}.${crypto.randomUUID()}.tmp`);
    const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
    writeAndFlush(sibling, bytes instanceof Uint8Array ? [bytes] : bytes, mode);
    Deno.renameSync(sibling, target);
  } catch (error) {
    if (sibling) removePath(sibling);
    throw writeError(path, error);
  }
}

export function writeError(path: string, cause: unknown): PabloError {
  return new PabloError(`Cannot write "${path}": ${systemMessageOf(cause)}`, {
    hint: "Check the folder's permissions and the free disk space. The previous content is unchanged.",
    cause,
  });
}

export function writeJsonAtomically(path: string, value: unknown): void {
  writeFileAtomically(path, formatJson(value));
}

function writeAndFlush(path: string, pieces: Iterable<Uint8Array>, mode: number | undefined): void {
  using file = Deno.openSync(path, { write: true, createNew: true, mode });
  for (const piece of pieces) writeWhole(file, piece);
  file.syncDataSync();
  // The mode given at creation is narrowed by the umask.
  if (mode !== undefined) Deno.chmodSync(path, mode & 0o7777);
}

/** Unlike `realPath` alone, this also follows a link whose target does not exist yet. */
function followLinks(path: string): string {
  const real = realPath(resolve(path));
  return isSymlink(real) ? followLinks(resolve(dirname(real), Deno.readLinkSync(real))) : real;
}
