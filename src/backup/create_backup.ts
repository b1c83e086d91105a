import { join } from "node:path";
import type { Config } from "../config/config.ts";
import { loadConfig } from "../config/load_config.ts";
import type { Project } from "../config/project.ts";
import { tryGit } from "../git/git.ts";
import { compactTimestamp, timestamp } from "../platform/clock.ts";
import { messageOf, PabloError } from "../platform/errors.ts";
import { formatJson, isDirectory, pathExists } from "../platform/files.ts";
import { absolutePath, type Host } from "../platform/host.ts";
import { VERSION } from "../platform/version.ts";
import { isFinal } from "../runs/run.ts";
import { patchFile } from "../runs/run_patch.ts";
import { listRuns, runFile } from "../runs/run_store.ts";
import { listTasks } from "../tasks/task_store.ts";
import { FORMAT_VERSION, type Manifest } from "./archive.ts";
import { backendRepositories } from "./backend_repositories.ts";
import { ARCHIVE_ROOTS, archivedHost, backupsFolder, filesUnder, freePath, locationOf, RUNS_ROOT } from "./layout.ts";
import { type BackupSource, checkBackupSize, writeArchive } from "./write_archive.ts";

/** Archives the configuration, records, logs and plans. Worktrees are left out. */
export async function createBackup(caller: Host, destination?: string): Promise<{ path: string; manifest: Manifest }> {
  const host = archivedHost(caller);
  const path = freeDestination(host, destination);
  const files = collectFiles(host);
  if (files.size === 0) {
    throw new PabloError(`Cannot back up "${host.paths.root}": it holds nothing`, {
      hint: "Check PABLO_HOME and PABLO_ROOT.",
    });
  }
  checkBackupSize(files);
  // A broken configuration is worth backing up too; only the list of worktrees is lost.
  let config: Config | undefined;
  try {
    config = await loadConfig(host);
    for (const { error } of config.broken) host.warn(`A restore will not recreate this project's worktrees: ${error}`);
    const extra = await backendRepositories(host, config);
    if (extra) files.set(extra[0], { text: extra[1] });
  } catch (error) {
    host.warn(messageOf(error));
  }
  const manifest: Manifest = {
    version: FORMAT_VERSION,
    pablo_version: VERSION,
    created_at: timestamp(host.now()),
    pablo_root: host.paths.root,
    projects: await Promise.all((config?.projects ?? []).map((project) => describeProject(host, project))),
  };
  await writeArchive(path, manifest, files);
  return { path, manifest };
}

function freeDestination(host: Host, typed: string | undefined): string {
  const given = typed === undefined ? backupsFolder(host) : absolutePath(host, typed);
  if (typed === undefined || typed.endsWith("/") || isDirectory(given)) {
    return freePath(join(given, `pablo-backup-${compactTimestamp(host.now())}`), ".tar.gz");
  }
  const path = given.endsWith(".gz") ? given : `${given}.tar.gz`;
  if (!pathExists(path)) return path;
  throw new PabloError(`Cannot write the backup "${path}": that file exists`, {
    hint: "Choose another name, or delete it.",
  });
}

function collectFiles(host: Host): Map<string, BackupSource> {
  const files = new Map<string, BackupSource>();
  for (const root of Object.values(ARCHIVE_ROOTS).flat()) {
    for (const [name, path] of filesUnder(root, locationOf(host, root))) files.set(name, { path });
  }
  for (const run of listRuns(host).filter(({ status }) => isFinal(status))) {
    files.set(`${RUNS_ROOT}/${run.run_id}/run.json`, { text: formatJson(run) });
    files.set(`${RUNS_ROOT}/${run.run_id}/plan.md`, { path: runFile(host, run.run_id, "plan.md") });
    files.set(`${RUNS_ROOT}/${run.run_id}/patch.diff`, { path: patchFile(host, run.run_id) });
  }
  return files;
}

async function describeProject(host: Host, { name, repo, worktrees_root }: Project): Promise<Manifest["projects"][0]> {
  const addressOf = async (remote: string): Promise<string | null> => {
    const url = await tryGit(host, "/", ["-C", repo.path, "config", `remote.${remote}.url`]);
    // PABLO stores no token, and an https address may hold one.
    return url?.replace(/^(https?:\/\/)[^/]*@/i, "$1") ?? null;
  };
  return {
    name,
    source_repo_path: repo.path,
    origin_url: await addressOf("origin"),
    primary_remote_url: repo.primary_remote === "origin" ? undefined : await addressOf(repo.primary_remote),
    worktrees_root,
    primary_branch: repo.primary_branch,
    branches: listTasks(host, name).map(({ branch }) => branch),
  };
}
