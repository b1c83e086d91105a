import { resolve } from "node:path";
import { unlessAbsent } from "../../platform/files.ts";
import { sha256 } from "../../platform/sha256.ts";

const LARGEST_FILE_MB = 10;

export interface TextFile {
  /** With its byte-order mark and line endings as they are. */
  text: string;
  /** False when some bytes are not UTF-8, so that writing `text` back would change them. */
  exact: boolean;
  revision: string;
}

export function revisionOf(content: string | Uint8Array): string {
  return sha256(content).slice(0, 16);
}

/** Null when there is no such file. */
export function loadTextFile(workspace: string, path: string): TextFile | null {
  const absolute = resolve(workspace, path);
  const info = unlessAbsent(() => Deno.statSync(absolute));
  if (!info) return null;
  const refuse = (cause: string): Error => new Error(`Cannot open "${path}": ${cause}`);
  if (info.isDirectory) throw refuse("it is a folder; list it with glob");
  // Opening a pipe would block the whole process.
  if (!info.isFile) throw refuse("it is not a regular file");
  if (info.size > LARGEST_FILE_MB * 2 ** 20) throw refuse(`it is over ${LARGEST_FILE_MB} MB; search it with grep`);
  const bytes = Deno.readFileSync(absolute);
  if (bytes.includes(0)) throw refuse("it is not text");
  const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
  const revision = revisionOf(bytes);
  return { text, revision, exact: revisionOf(text) === revision };
}
