import { Buffer } from "node:buffer";
import { createReadStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { createTarDecoder, type ParsedTarEntry } from "modern-tar";
import * as z from "zod";
import { messageOf, PabloError } from "../platform/errors.ts";
import { piecesOf, writeWhole } from "../platform/file_pieces.ts";
import { parseJson, unlessAbsent } from "../platform/files.ts";
import {
  FORMAT_VERSION,
  MANIFEST,
  type Manifest,
  manifestSchema,
  MAX_UNPACKED_BYTES,
  openScratchFile,
  tooLarge,
  withinLimit,
} from "./archive.ts";

const MAX_MANIFEST_BYTES = 2 ** 24;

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
