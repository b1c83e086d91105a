import { decodeText } from "../platform/decode_text.ts";
import { systemMessageOf } from "../platform/errors.ts";
import { pathExists, unlessAbsent } from "../platform/files.ts";
import { ConfigError } from "./problem.ts";

const MAX_BYTES = 1024 * 1024;

/** The text of a UTF-8 or UTF-16 file, with its line ends as they are. Null when there is no such file. */
export function readConfigText(file: string): string | null {
  const refuse = (message: string, line: number | null = null): ConfigError =>
    new ConfigError({ file, line, key: null, message });
  let bytes: Uint8Array | null;
  try {
    bytes = readBytes(file);
  } catch (error) {
    throw refuse(`cannot be read: ${systemMessageOf(error)}`);
  }
  if (bytes === null) return null;
  const text = decodeText(bytes);
  const damaged = text.search(/\uFFFD|[^\P{Cc}\t\r\n]/u);
  if (damaged < 0) return text;
  const line = text.slice(0, damaged).split(/\r\n?|\n/).length;
  throw refuse("holds bytes that are not UTF-8 text; save the file as UTF-8", line);
}

function readBytes(file: string): Uint8Array | null {
  const info = unlessAbsent(() => Deno.statSync(file));
  if (info === null && pathExists(file)) throw new Error("it is a link to a file that does not exist");
  if (info === null) return null;
  if (!info.isFile) throw new Error("it is not a regular file");
  if (info.size > MAX_BYTES) throw new Error("it is larger than 1 MiB");
  return Deno.readFileSync(file);
}
