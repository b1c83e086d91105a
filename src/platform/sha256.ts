// Not `node:crypto`, which is slow to load, nor `crypto.subtle`, which is asynchronous.
import { sha256 as digest } from "@noble/hashes/sha2.js";
import { bytesOf } from "./files.ts";

/** In hex. */
export function sha256(content: string | Uint8Array): string {
  return digest(bytesOf(content)).toHex();
}

/** The same of content of any size. At that size the native code repays its loading. */
export function sha256OfPieces(pieces: Iterable<Uint8Array>): string {
  const hash = process.getBuiltinModule("node:crypto").createHash("sha256");
  for (const piece of pieces) hash.update(piece);
  return hash.digest("hex");
}
