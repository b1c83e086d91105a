/** In hex. */
export function sha256(content: string | Uint8Array): string {
  // Loaded on first use: few commands hash anything, and all would pay for the import.
  return process.getBuiltinModule("node:crypto").createHash("sha256").update(content).digest("hex");
}
