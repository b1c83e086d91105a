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
