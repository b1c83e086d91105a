import { join } from "node:path";
import * as z from "zod";
import { writeFileAtomically } from "../../platform/atomic_file.ts";
import { PabloError } from "../../platform/errors.ts";
import { normaliseText, readJson, realPath, targetExists } from "../../platform/files.ts";
import { sha256 } from "../../platform/sha256.ts";
import { COMPILED_FOLDER } from "../../runtimes/shared/guard_contract.ts";
import { staysInside } from "../manifest.ts";
import type { Content } from "../plan_folder.ts";
import { isInRepository } from "./top.ts";

export const MANIFEST_FILE = `${COMPILED_FOLDER}/manifest.json`;

/** A manifest comes with every branch, so it must not be able to name the repository's other files. */
const OUTPUT_FOLDERS = [".claude", ".github", ".opencode", ".codex", ".gemini", ".agents", COMPILED_FOLDER];

const PATH = z.string().refine((path) =>
  staysInside(path) && OUTPUT_FOLDERS.some((folder) => path.startsWith(`${folder}/`))
);
const DIGESTS = z.record(PATH, z.string());
const KEY_PATHS = z.array(z.array(z.string()));

const MANIFEST = z.object({
  /** What the compiler wrote. */
  files: DIGESTS,
  /** The files that were imported as sources, and that no compile has replaced yet. */
  imported: DIGESTS.default({}),
  /** For each file that others write too: the lists with PABLO's entries, and the objects and lists made for them. */
  shared: z.record(PATH, z.object({ lists: KEY_PATHS, made: KEY_PATHS })).default({}),
});

export type RepositoryManifest = z.infer<typeof MANIFEST>;

/** Null when there is none. */
export function readManifest(top: string): RepositoryManifest | null {
  const path = join(top, MANIFEST_FILE);
  if (!isInRepository(realPath(path), top)) {
    throw new PabloError(`${MANIFEST_FILE}:1: a link leads out of the repository`, { hint: "Remove the link." });
  }
  if (!targetExists(path)) return null;
  const { data } = MANIFEST.safeParse(readJson(path));
  if (data) return data;
  throw new PabloError(`${MANIFEST_FILE}:1: the list of compiled files is damaged`, {
    hint: `After a merge either side will do: git checkout --ours ${MANIFEST_FILE}. Otherwise restore or delete it.`,
  });
}

export function manifestText({ files, imported, shared }: RepositoryManifest): string {
  const sorted = (record: object): object | undefined => {
    const entries = Object.entries(record).sort(([a], [b]) => (a < b ? -1 : 1));
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  };
  return `${
    JSON.stringify({ files: sorted(files) ?? {}, imported: sorted(imported), shared: sorted(shared) }, null, 2)
  }\n`;
}

/** Lets the compiler replace or delete these files, given from the repository's top, as they are now. */
export function recordImported(top: string, paths: readonly string[]): void {
  const manifest = readManifest(top) ?? { files: {}, imported: {}, shared: {} };
  for (const path of paths) manifest.imported[path] = checkoutDigest(Deno.readFileSync(join(top, path)));
  writeFileAtomically(join(top, MANIFEST_FILE), manifestText(manifest));
}

/** A digest that ignores line endings, since git may check a text out with LF or CRLF. */
export function checkoutDigest(content: Content): string {
  return sha256(asText(content) ?? content);
}

/** Without a BOM and carriage returns. Null for a binary file. */
export function asText(content: Content): string | null {
  if (typeof content === "string") return normaliseText(content);
  return content.includes(0) ? null : normaliseText(new TextDecoder().decode(content));
}
