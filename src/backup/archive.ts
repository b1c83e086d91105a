import { Buffer } from "node:buffer";
import { createReadStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { createGunzip, createGzip } from "node:zlib";
import { createTarDecoder, createTarPacker, type ParsedTarEntry } from "modern-tar";
import * as z from "zod";
import { writeFileAtomically } from "../platform/atomic_file.ts";
import { messageOf, PabloError } from "../platform/errors.ts";
import { piecesOf, writeWhole } from "../platform/file_pieces.ts";
import { formatJson, parseJson, unlessAbsent } from "../platform/files.ts";

export const FORMAT_VERSION = 1;

const MANIFEST = "manifest.json";
const MAX_UNPACKED_BYTES = 2 ** 30;
const MAX_MANIFEST_BYTES = 2 ** 24;
/** What tar adds to a file at most: its header, a second one for a long name, and padding. */
const ENTRY_BYTES = 2048;

const manifestSchema = z.object({
  version: z.literal(FORMAT_VERSION),
  pablo_version: z.string().nullish(),
  created_at: z.string().nullish(),
  pablo_root: z.string().nullish(),
  projects: z.array(z.object({
    name: z.string(),
    source_repo_path: z.string().nullish(),
    origin_url: z.string().nullish(),
    /** The primary remote's address, where that is not `origin`. */
    primary_remote_url: z.string().nullish(),
    worktrees_root: z.string().nullish(),
    primary_branch: z.string().nullish(),
    branches: z.array(z.string()).default([]),
  })).default([]),
});

export type Manifest = z.infer<typeof manifestSchema>;

/** A file to back up: one on disk, or a text that was made for the archive. */
export type BackupSource = { path: string } | { text: string };

/** A file of an archive. */
export interface ArchivedFile {
  size: number;
  pieces(): Iterable<Uint8Array>;
}

export interface Archive {
  manifest: Manifest;
  /** By name, without the manifest. */
  files: Map<string, ArchivedFile>;
}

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

/** Unpacks and checks a whole archive, so that a damaged or foreign one is refused before anything changes. */
export async function readArchive(path: string): Promise<Archive> {
  try {
    const files = await unpack(path);
    const manifest = parseManifest(files.get(MANIFEST));
    files.delete(MANIFEST);
    return { manifest, files };
  } catch (error) {
    throw new PabloError(`Cannot restore "${path}": ${messageOf(error)}`, {
      hint: "Nothing was changed. Give a file that pablo archive:backup wrote.",
    });
  }
}

async function unpack(path: string): Promise<Map<string, ArchivedFile>> {
  if (!unlessAbsent(() => Deno.statSync(path).isFile)) throw new Error("there is no such file");
  const { readable, writable } = createTarDecoder({ strict: true });
  const writer = writable.getWriter();
  // To the very end, where the checksum is.
  const feed = async (pieces: AsyncIterable<Uint8Array>): Promise<void> => {
    for await (const piece of withinLimit(pieces)) await writer.write(piece);
    await writer.close();
  };
  const feeding = pipeline(createReadStream(path), createGunzip({ chunkSize: 2 ** 18 }), feed);
  const [files] = await Promise.all([storeEntries(readable), feeding]).catch((error) => {
    if (error instanceof PabloError) throw error;
    throw new Error(`it is damaged, or not a .tar.gz archive (${messageOf(error)})`);
  });
  for (const name of files.keys()) {
    const clash = [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index)).find((parent) =>
      files.has(parent)
    );
    if (clash) throw new Error(`its entry "${clash}" is both a file and a folder`);
  }
  return files;
}

/** Keeps the files' contents end to end in one scratch file, which lasts as long as the command. */
async function storeEntries(entries: AsyncIterable<ParsedTarEntry>): Promise<Map<string, ArchivedFile>> {
  const store = openScratchFile();
  const files = new Map<string, ArchivedFile>();
  let end = 0;
  for await (const { header: { name, size, type = "file" }, body } of entries) {
    const parts = name.split("/").filter((part) => part !== "" && part !== ".");
    if (name.startsWith("/") || parts.includes("..")) {
      throw new PabloError(`its entry "${name}" leads out of the folder`);
    }
    if (type !== "file" && type !== "directory") throw new PabloError(`its entry "${name}" is a ${type}, not a file`);
    if (end + size > MAX_UNPACKED_BYTES) throw tooLarge();
    const start = end;
    for await (const piece of body) {
      try {
        writeWhole(store, piece);
      } catch (error) {
        throw new PabloError(`it cannot be unpacked in the folder for temporary files (${messageOf(error)})`);
      }
      end += piece.length;
    }
    const pieces = (): Iterable<Uint8Array> => {
      store.seekSync(start, Deno.SeekMode.Start);
      return piecesOf(store, size);
    };
    if (type === "file") files.set(parts.join("/"), { size, pieces });
  }
  return files;
}

/** It has no name, so nothing is left behind however the command ends. */
function openScratchFile(): Deno.FsFile {
  const path = Deno.makeTempFileSync();
  const file = Deno.openSync(path, { read: true, write: true });
  Deno.removeSync(path);
  return file;
}

async function* withinLimit(tar: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let bytes = 0;
  for await (const piece of tar) {
    if ((bytes += piece.length) > MAX_UNPACKED_BYTES) throw tooLarge();
    yield piece;
  }
}

function tooLarge(): PabloError {
  return new PabloError("it holds more than 1 GiB");
}

function parseManifest(file: ArchivedFile | undefined): Manifest {
  if (!file) throw new Error(`it has no ${MANIFEST}, so it is not a PABLO backup`);
  const pieces = file.size > MAX_MANIFEST_BYTES ? [] : Array.from(file.pieces(), (piece) => piece.slice());
  const stored = parseJson(Buffer.concat(pieces).toString());
  const version = z.object({ version: z.number() }).safeParse(stored).data?.version;
  if (version !== undefined && version !== FORMAT_VERSION) {
    throw new Error(`its format is version ${version}, and this PABLO reads version ${FORMAT_VERSION}`);
  }
  const manifest = manifestSchema.safeParse(stored).data;
  if (!manifest) throw new Error(`its ${MANIFEST} is not PABLO's`);
  return manifest;
}
