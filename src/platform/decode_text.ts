// Apart from files.ts, so that the guard's hook does not load the library.
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { unlessAbsent } from "./files.ts";

/**
 * UTF-8, or UTF-16 when a BOM says so, as after Windows PowerShell's `>`. The BOM is dropped. Bad bytes become U+FFFD,
 * or throw if `fatal` is set.
 */
export function decodeText(bytes: Uint8Array, { fatal = false } = {}): string {
  return new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal }).decode(bytes);
}

/** The text of a file that a user typed. Null when there is no such file. */
export function readTypedText(path: string): string | null {
  return unlessAbsent(() => decodeText(Deno.readFileSync(path)));
}
