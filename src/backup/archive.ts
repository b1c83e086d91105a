import { gunzipSync } from "node:zlib";
import { packTar, type TarEntry, unpackTar } from "modern-tar";
import * as z from "zod";
import { messageOf, PabloError } from "../platform/errors.ts";
import { formatJson, parseJson, unlessAbsent } from "../platform/files.ts";

export const FORMAT_VERSION = 1;

const MANIFEST = "manifest.json";
const MAX_UNPACKED_BYTES = 2 ** 30;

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

export interface Archive {
  manifest: Manifest;
  /** By name, without the manifest. */
  files: Map<string, Uint8Array>;
}

export async function packArchive({ manifest, files }: Archive): Promise<Uint8Array> {
  const manifestFile = [MANIFEST, new TextEncoder().encode(formatJson(manifest))] as const;
  const entries = [manifestFile, ...files].map(([name, body]): TarEntry => ({
    header: { name, size: body.length, mode: 0o600 },
    body,
  }));
  const tar = new Blob([await packTar(entries)]);
  if (tar.size > MAX_UNPACKED_BYTES) {
    throw new PabloError("Cannot back up more than 1 GiB, which a restore would refuse", {
      hint: "Look for large files in PABLO's logs folder, and delete them.",
    });
  }
  return await new Response(tar.stream().pipeThrough(new CompressionStream("gzip"))).bytes();
}

/** Reads and checks a whole archive in memory, so that a damaged or foreign one is refused before anything changes. */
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

async function unpack(path: string): Promise<Map<string, Uint8Array>> {
  if (!unlessAbsent(() => Deno.statSync(path).isFile)) throw new Error("there is no such file");
  const entries = await gunzip(path).then((tar) => unpackTar(tar, { strict: true })).catch((error) => {
    throw new Error(`it is damaged, or not a .tar.gz archive (${messageOf(error)})`);
  });
  const files = new Map<string, Uint8Array>();
  for (const { header: { name, type = "file" }, data } of entries) {
    const parts = name.split("/").filter((part) => part !== "" && part !== ".");
    if (name.startsWith("/") || parts.includes("..")) throw new Error(`its entry "${name}" leads out of the folder`);
    if (type !== "file" && type !== "directory") throw new Error(`its entry "${name}" is a ${type}, not a file`);
    if (type === "file") files.set(parts.join("/"), data ?? new Uint8Array());
  }
  for (const name of files.keys()) {
    const clash = [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index)).find((parent) =>
      files.has(parent)
    );
    if (clash) throw new Error(`its entry "${clash}" is both a file and a folder`);
  }
  return files;
}

/** To the very end, where the checksum is. */
async function gunzip(path: string): Promise<Uint8Array> {
  return new Uint8Array(gunzipSync(await Deno.readFile(path), { maxOutputLength: MAX_UNPACKED_BYTES }));
}

function parseManifest(bytes: Uint8Array | undefined): Manifest {
  if (!bytes) throw new Error(`it has no ${MANIFEST}, so it is not a PABLO backup`);
  const stored = parseJson(new TextDecoder().decode(bytes));
  const version = z.object({ version: z.number() }).safeParse(stored).data?.version;
  if (version !== undefined && version !== FORMAT_VERSION) {
    throw new Error(`its format is version ${version}, and this PABLO reads version ${FORMAT_VERSION}`);
  }
  const manifest = manifestSchema.safeParse(stored).data;
  if (!manifest) throw new Error(`its ${MANIFEST} is not PABLO's`);
  return manifest;
}
