import { join } from "node:path";
import { readText } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { runFolder } from "./run_store.ts";

export interface RunPatch {
  /** What the analyst changed in its sandbox, as a diff. For reading only: the file may hold bytes that are not UTF-8. */
  patch: string | null;
  /** Why its changes could not be saved. */
  patch_error: string | null;
}

export function patchFile(host: Host, runId: string): string {
  return join(runFolder(host, runId), "patch.diff");
}

export function patchErrorFile(host: Host, runId: string): string {
  return join(runFolder(host, runId), "patch.error");
}

export function readPatch(host: Host, runId: string): RunPatch {
  return { patch: readText(patchFile(host, runId)), patch_error: readText(patchErrorFile(host, runId)) };
}
