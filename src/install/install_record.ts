import { join } from "node:path";
import * as z from "zod";
import { writeJsonAtomically } from "../platform/atomic_file.ts";
import { readJson } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";

const RECORD = z.object({
  scheduler: z.boolean().catch(true),
  web: z.boolean().catch(true),
  /** Folders and shell files that did not exist before. Uninstalling removes those that are empty again. */
  created: z.array(z.string()).catch([]),
  /** Links that `pablo connect --remove` took away. Installing does not bring them back. */
  declined: z.array(z.string()).catch([]),
});

/** What an installation remembers of this machine. It is no part of the configuration, and not backed up. */
export type InstallRecord = z.infer<typeof RECORD>;

export function installRecordPath(host: Host): string {
  return join(host.paths.root, "install.json");
}

export function readInstallRecord(host: Host): InstallRecord {
  return RECORD.safeParse(readJson(installRecordPath(host))).data ?? RECORD.parse({});
}

export function updateInstallRecord(host: Host, changes: Partial<InstallRecord>): void {
  const before = readInstallRecord(host);
  const after = { ...before, ...changes };
  if (JSON.stringify(after) !== JSON.stringify(before)) writeJsonAtomically(installRecordPath(host), after);
}
