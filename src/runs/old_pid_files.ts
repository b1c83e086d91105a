import { join } from "node:path";
import * as z from "zod";
import { listFolder, readJson, removePath } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";

const PidFile = z.object({ pid: z.number().int().positive().optional() });

/** Earlier versions tracked a run in `agents/<pid>.json`. Pids are reused, so such a file is never trusted, only removed. */
export function removeOldPidFiles(host: Host): void {
  for (const { name, isFile } of listFolder(host.paths.agents)) {
    if (!isFile || !/^\d+\.json$/.test(name)) continue;
    const path = join(host.paths.agents, name);
    const record = PidFile.safeParse(readJson(path)).data;
    if (!record || (record.pid !== undefined && !exists(record.pid))) removePath(path);
  }
}

function exists(pid: number): boolean {
  try {
    // Signal 0 is only a question; nothing is delivered.
    Deno.kill(pid, 0);
    return true;
  } catch (error) {
    return error instanceof Deno.errors.PermissionDenied;
  }
}
