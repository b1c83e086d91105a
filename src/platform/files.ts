import { basename, dirname, join, relative, sep } from "node:path";

function isAbsent(error: unknown): boolean {
  return error instanceof Deno.errors.NotFound || error instanceof Deno.errors.NotADirectory;
}

/** Runs a file operation, turning "no such file" into null. Every other failure is thrown. */
export function unlessAbsent<T>(operation: () => T): T | null {
  try {
    return operation();
  } catch (error) {
    if (isAbsent(error)) return null;
    throw error;
  }
}

/** Runs a file operation, turning every failure into null. For callers that can do without the answer. */
export function unlessUnreadable<T>(operation: () => T): T | null {
  try {
    return operation();
  } catch {
    return null;
  }
}

export function readText(path: string): string | null {
  return unlessAbsent(() => Deno.readTextFileSync(path));
}

/** True for a dangling link too. */
export function pathExists(path: string): boolean {
  return unlessAbsent(() => Deno.lstatSync(path)) !== null;
}

/** False for a dangling link. */
export function targetExists(path: string): boolean {
  return unlessAbsent(() => Deno.statSync(path)) !== null;
}

/** True for a link to a folder too. */
export function isDirectory(path: string): boolean {
  return unlessAbsent(() => Deno.statSync(path).isDirectory) ?? false;
}

export function isSymlink(path: string): boolean {
  return unlessAbsent(() => Deno.lstatSync(path).isSymlink) ?? false;
}

/** The folder's entries by name; none when it does not exist. */
export function listFolder(path: string): Deno.DirEntry[] {
  const entries = unlessAbsent(() => [...Deno.readDirSync(path)]) ?? [];
  return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** Removes a file, a link or a whole folder. Absence is not an error. */
export function removePath(path: string): void {
  unlessAbsent(() => Deno.removeSync(path, { recursive: true }));
}

/** Resolves links in the part of an absolute path that exists. */
export function realPath(path: string): string {
  return unlessAbsent(() => Deno.realPathSync(path)) ?? join(realPath(dirname(path)), basename(path));
}

/** Whether `path` is `folder` or lies below it, by name alone. */
export function isInside(path: string, folder: string): boolean {
  return relative(folder, path).split(sep)[0] !== "..";
}

/** The folders above a relative path, each with its slash: `a/` and `a/b/`, for `a/b/c`. */
export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1));
}

export function appendText(path: string, text: string): void {
  Deno.mkdirSync(dirname(path), { recursive: true });
  Deno.writeTextFileSync(path, text, { append: true });
}

export function bytesOf(content: string | Uint8Array): Uint8Array {
  return typeof content === "string" ? new TextEncoder().encode(content) : content;
}

/** Text as an editor on any system may have saved it, without the BOM and carriage returns. */
export function normaliseText(text: string): string {
  return text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
}

/** The parsed value, or undefined when the text is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Whether a parsed value is an object with keys, and so neither null nor a list. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Undefined when the file is missing, or is not JSON. */
export function readJson(path: string): unknown {
  return parseJson(normaliseText(readText(path) ?? ""));
}

/** JSON in the layout of PABLO's stored files. */
export function formatJson(value: unknown): string {
  return `${JSON.stringify(value, null, 4)}\n`;
}
