// Not `node:crypto`, which is slow to load, nor `crypto.subtle`, which is asynchronous.
import { sha256 as digest } from "@noble/hashes/sha2.js";

/** In hex. */
export function sha256(content: string | Uint8Array): string {
  return digest(typeof content === "string" ? new TextEncoder().encode(content) : content).toHex();
}
