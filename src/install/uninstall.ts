import { dirname, join } from "node:path";
import { PabloError } from "../platform/errors.ts";
import { pathExists, removePath } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { listSupervisedRuns } from "../runs/run_store.ts";
import { type ChangeOutcome, type InstallChange, remove, removeIfEmpty } from "./changes.ts";
import { removeCompletion } from "./completion_files.ts";
import { pauseDispatch } from "./dispatch_pause.ts";
import { isPlaceOurs } from "./executable.ts";
import { disconnectAll } from "./harnesses/connect.ts";
import { installRecordPath, readInstallRecord } from "./install_record.ts";
import { removeAllLinks } from "./links.ts";
import { installedExecutable, type Platform, previousExecutable } from "./locations.ts";
import { removeFromPath } from "./path_block.ts";
import { SERVICE_NAMES } from "./services/scheduler.ts";
import { removeServices, schedulerOf } from "./services/services.ts";
import { unpackedBuilds, unpackFolder } from "./unpacked_builds.ts";

/** Removes what installing added. Configuration, tasks, worktrees and logs stay. */
export async function uninstall(host: Host, platform: Platform): Promise<ChangeOutcome> {
  using _paused = pathExists(host.paths.stamps) ? await pauseDispatch(host) : null;
  refuseWithLiveRuns(host);
  // A folder that the user named may hold more than PABLO's output.
  const ownsRuntimeFolder = host.paths.runtime === join(host.paths.root, "runtime");
  const changes: InstallChange[] = [
    ...await removeServices(host, schedulerOf(platform), SERVICE_NAMES),
    ...await removeAllLinks(host),
    ...await disconnectAll(host, platform),
    ...ownsRuntimeFolder ? remove(host.paths.runtime) : [],
    ...removeCompletion(host),
    ...removeFromPath(host),
    ...await removeExecutable(host, previousExecutable(host)),
    ...await removeExecutable(host, installedExecutable(host)),
    // Last, since a portable build loads its code from there.
    ...removeUnpackedBuilds(host),
  ];
  // A path sorts after the folders above it.
  readInstallRecord(host).created.sort().reverse().forEach(removeIfEmpty);
  removePath(installRecordPath(host));
  return { changes, notes: pathExists(host.paths.root) ? [`Your data stays in ${host.paths.root}`] : [] };
}

async function removeExecutable(host: Host, path: string): Promise<InstallChange[]> {
  return await isPlaceOurs(host, path) ? remove(path) : [{ path, kind: "foreign" }];
}

function refuseWithLiveRuns(host: Host): void {
  const live = listSupervisedRuns(host);
  if (live.length === 0) return;
  throw new PabloError(`Cannot uninstall: agent runs are in progress (${live.length})`, {
    hint: "Wait for them, or end them with pablo agent:stop; pablo agent:list shows them. Nothing was removed.",
  });
}

function removeUnpackedBuilds(host: Host): InstallChange[] {
  const folder = unpackFolder(host);
  const changes = unpackedBuilds(host).flatMap(remove);
  if (changes.length > 0) removeIfEmpty(folder);
  // Unpacking makes ~/.cache before PABLO can note that it was missing.
  if (changes.length > 0 && !host.env.XDG_CACHE_HOME) removeIfEmpty(dirname(folder));
  return changes;
}
