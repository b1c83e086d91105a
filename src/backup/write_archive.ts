import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { createTarPacker } from "modern-tar";
import { writeFileAtomically } from "../platform/atomic_file.ts";
import { messageOf, PabloError } from "../platform/errors.ts";
import { piecesOf, writeWhole } from "../platform/file_pieces.ts";
import { formatJson, unlessAbsent } from "../platform/files.ts";
import { MANIFEST, type Manifest, MAX_UNPACKED_BYTES, openScratchFile, withinLimit } from "./archive.ts";

/** What tar adds to a file at most: its header, a second one for a long name, and padding. */
const ENTRY_BYTES = 2048;

/** A file to back up: one on disk, or a text that was made for the archive. */
export type BackupSource = { path: string } | { text: string };

/** Refuses by the files' sizes alone what a restore would refuse. */
export function checkBackupSize(sources: ReadonlyMap<string, BackupSource>): void {
  const sizes = [...sources].map(([name, source]) => ({
    name: "path" in source ? source.path : name,
    size: "path" in source ? unlessAbsent(() => Deno.statSync(source.path).size) ?? 0 : source.text.length,
  }));
  if (sizes.reduce((sum, { size }) => sum + size + ENTRY_BYTES, 0) <= MAX_UNPACKED_BYTES) return;
  const largest = sizes.reduce((a, b) => b.size > a.size ? b : a);
  throw new PabloError("Cannot back up more than 1 GiB, which a restore would refuse", {
    hint: `Delete or move what you do not need. The largest file is "${largest.name}", ` +
      `at ${Math.ceil(largest.size / 2 ** 20)} MiB.`,
  });
}

export async function writeArchive(
  path: string,
  manifest: Manifest,
  sources: ReadonlyMap<string, BackupSource>,
): Promise<void> {
  using packed = openScratchFile();
  const { readable, controller } = createTarPacker();
  const add = async (name: string, size: number, pieces: Iterable<Uint8Array>): Promise<void> => {
    const writer = controller.add({ name, size, mode: 0o600 }).getWriter();
    for (const piece of pieces) await writer.write(piece.slice());
    await writer.close();
  };
  const addAll = async (): Promise<void> => {
    for (const [name, source] of [[MANIFEST, { text: formatJson(manifest) }] as const, ...sources]) {
      if ("text" in source) {
        const bytes = new TextEncoder().encode(source.text);
        await add(name, bytes.length, [bytes]);
        continue;
      }
      // Since the files were listed, a close may have removed this one, or a log may have grown.
      using file = unlessAbsent(() => Deno.openSync(source.path));
      const size = file?.statSync().size ?? 0;
      if (file) await add(name, size, piecesOf(file, size));
    }
    controller.finalize();
  };
  addAll().catch(controller.error);
  await pipeline(withinLimit(readable), createGzip(), async (pieces: AsyncIterable<Uint8Array>) => {
    for await (const piece of pieces) writeWhole(packed, piece);
  }).catch((error) => {
    throw new PabloError(`Cannot write the backup "${path}": ${messageOf(error)}`);
  });
  packed.seekSync(0, Deno.SeekMode.Start);
  writeFileAtomically(path, piecesOf(packed), { mode: 0o600 });
}
