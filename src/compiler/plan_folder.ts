import { join } from "node:path";
import { PabloError, systemMessageOf } from "../platform/errors.ts";
import { readText } from "../platform/files.ts";
import { sha256 } from "../platform/sha256.ts";
import type { GeneratedFile } from "../runtimes/runtime.ts";
import { type FolderManifest, formatManifest, MANIFEST_NAME, parseManifest } from "./manifest.ts";

export type Content = string | Uint8Array;

export interface PlannedFile {
  /** Relative to the folder that is planned. */
  path: string;
  /** Null: it should not exist. */
  wanted: Content | null;
  /** Null: it does not exist. It is the very value of `wanted` when nothing needs to change. */
  found: Content | null;
  /** The absolute path with its links followed, if that is known already. */
  real?: string;
  /** The permission bits to write it with, if not the usual ones. */
  mode?: number;
  /** Who wrote what was found: PABLO, the user on top of PABLO's file, or the user alone. */
  author: "pablo" | "edited" | "user";
}

export function differs({ wanted, found }: PlannedFile): boolean {
  return wanted !== found;
}

/** What a runtime's folder should hold. */
export interface WantedFolder {
  contents: ReadonlyMap<string, string>;
  /** Null when there is nothing to list. */
  manifestText: string | null;
}

export function wantedFolder(files: readonly GeneratedFile[]): WantedFolder {
  const digests = files.map(({ path, content }) => [path, sha256(content)] as const);
  return {
    contents: new Map(files.map(({ path, content }) => [path, content])),
    manifestText: files.length > 0 ? formatManifest(new Map(digests)) : null,
  };
}

/** Compares a runtime's folder with what it should hold. The manifest comes last, so that it is written last. */
export function planFolder(folder: string, { contents, manifestText }: WantedFolder): PlannedFile[] {
  const foundManifest = read(join(folder, MANIFEST_NAME));
  const manifest = foundManifest === null ? new Map<string, string>() : parseManifest(foundManifest);
  const paths = [...new Set([...contents.keys(), ...manifest?.keys() ?? []])].sort();

  const planned = paths.map((path): PlannedFile => {
    const found = read(join(folder, path));
    const wanted = contents.get(path) ?? null;
    return { path, wanted, found, author: found === wanted ? "pablo" : authorOf(path, found, manifest) };
  });
  planned.push({ path: MANIFEST_NAME, wanted: manifestText, found: foundManifest, author: "pablo" });
  return planned.filter((file) => file.wanted !== null || file.found !== null);
}

function authorOf(
  path: string,
  found: string | null,
  manifest: FolderManifest | null,
): PlannedFile["author"] {
  if (found === null) return "pablo";
  // A damaged manifest shows that the folder is PABLO's, but not that a file is untouched.
  if (manifest === null) return "edited";
  if (!manifest.has(path)) return "user";
  return manifest.get(path) === sha256(found) ? "pablo" : "edited";
}

function read(path: string): string | null {
  try {
    return readText(path);
  } catch (error) {
    throw new PabloError(`Cannot read "${path}": ${systemMessageOf(error)}`, {
      hint: "PABLO generates a file at that path. Move away what is there, or check its permissions.",
      cause: error,
    });
  }
}
