import { unlessAbsent } from "./files.ts";

const CHUNK_BYTES = 64 * 1024;

/** Each call of the result returns what was appended to the file since the last call. A missing file has no text yet. */
export function fileTail(path: string): () => string {
  const decoder = new TextDecoder();
  const buffer = new Uint8Array(CHUNK_BYTES);
  let offset = 0;
  return () => {
    using file = unlessAbsent(() => Deno.openSync(path));
    file?.seekSync(offset, Deno.SeekMode.Start);
    let text = "";
    for (let count = file?.readSync(buffer); count; count = file?.readSync(buffer)) {
      offset += count;
      text += decoder.decode(buffer.subarray(0, count), { stream: true });
    }
    return text;
  };
}

/** The last lines that are not blank, from no more than the file's last 64 KB. */
export function lastLines(path: string, count: number): string[] {
  using file = unlessAbsent(() => Deno.openSync(path));
  if (!file) return [];
  file.seekSync(Math.max(0, file.statSync().size - CHUNK_BYTES), Deno.SeekMode.Start);
  const buffer = new Uint8Array(CHUNK_BYTES);
  const text = new TextDecoder().decode(buffer.subarray(0, file.readSync(buffer) ?? 0));
  return text.split("\n").filter((line) => line.trim()).slice(-count);
}
