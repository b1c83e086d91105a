import { join } from "node:path";
import type { Host } from "../platform/host.ts";
import { startDetached } from "../platform/program.ts";
import { callbackExecutable } from "../platform/self.ts";
import type { Run } from "./run.ts";
import { runFolder } from "./run_store.ts";

/** Starts the run's supervisor in the background and returns at once. */
export function startRun(host: Host, run: Run): void {
  const folder = runFolder(host, run.run_id);
  startDetached(host, [callbackExecutable(host), "internal:run", folder], {
    // Not the worktree, which may be removed while the supervisor lives.
    cwd: folder,
    log: run.log ?? join(folder, "supervisor.log"),
  });
}
