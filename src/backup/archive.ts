// The format of a backup, and what writing and reading one share.
import * as z from "zod";
import { PabloError } from "../platform/errors.ts";

export const FORMAT_VERSION = 1;

export const MANIFEST = "manifest.json";
export const MAX_UNPACKED_BYTES = 2 ** 30;

export const manifestSchema = z.object({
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

/** It has no name, so nothing is left behind however the command ends. */
export function openScratchFile(): Deno.FsFile {
  const path = Deno.makeTempFileSync();
  const file = Deno.openSync(path, { read: true, write: true });
  Deno.removeSync(path);
  return file;
}

export async function* withinLimit(tar: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let bytes = 0;
  for await (const piece of tar) {
    if ((bytes += piece.length) > MAX_UNPACKED_BYTES) throw tooLarge();
    yield piece;
  }
}

export function tooLarge(): PabloError {
  return new PabloError("it holds more than 1 GiB");
}
