const PIECE_BYTES = 2 ** 18;

/** A file's content, or its next `size` bytes. Each piece is overwritten by the next, so that memory stays flat. */
export function* piecesOf(file: Deno.FsFile, size = Infinity): Generator<Uint8Array<ArrayBuffer>> {
  const buffer = new Uint8Array(Math.min(size, PIECE_BYTES));
  for (let left = size; left > 0;) {
    const count = file.readSync(buffer.subarray(0, Math.min(left, buffer.length)));
    if (count === null) return;
    left -= count;
    yield buffer.subarray(0, count);
  }
}

/** As {@link piecesOf}, by path. */
export function* readPieces(path: string): Generator<Uint8Array<ArrayBuffer>> {
  using file = Deno.openSync(path);
  yield* piecesOf(file, file.statSync().size);
}

export function writeWhole(file: Deno.FsFile, bytes: Uint8Array): void {
  for (let written = 0; written < bytes.length;) written += file.writeSync(bytes.subarray(written));
}
