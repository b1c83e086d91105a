import { formatJson, parseJson } from "../platform/files.ts";

/** Lies in each runtime's folder, and tells PABLO's files from the user's. */
export const MANIFEST_NAME = ".pablo-manifest.json";

/** The digest of each generated file, by its relative path. */
export type FolderManifest = ReadonlyMap<string, string>;

export function formatManifest(manifest: FolderManifest): string {
  return formatJson(Object.fromEntries([...manifest].sort(([a], [b]) => (a < b ? -1 : 1))));
}

/** Null when the text is damaged. Checked by hand, since every launch reads it and zod is slow to load. */
export function parseManifest(text: string): FolderManifest | null {
  const value = parseJson(text);
  if (typeof value !== "object" || value === null || Array.isArray(value)) return null;
  const entries = Object.entries(value);
  return entries.every(([path, digest]) => typeof digest === "string" && staysInside(path)) ? new Map(entries) : null;
}

export function staysInside(path: string): boolean {
  return path.split("/").every((part) => !["", ".", ".."].includes(part));
}
