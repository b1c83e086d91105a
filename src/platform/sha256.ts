// Not `node:crypto`, which is slow to load, nor `crypto.subtle`, which is asynchronous.
import { sha256 as digest } from "@noble/hashes/sha2.js";

/** In hex. */
export function sha256(content: string | Uint8Array): string {
  return digest(typeof content === "string" ? new TextEncoder().encode(content) : content).toHex();
}

/** The same of content of any size. At that size the native code repays its loading. */
export function sha256OfPieces(pieces: Iterable<Uint8Array>): string {
  const hash = process.getBuiltinModule("node:crypto").createHash("sha256");
  for (const piece of pieces) hash.update(piece);
  return hash.digest("hex");
}
