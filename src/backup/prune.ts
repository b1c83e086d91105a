import { basename, dirname, join } from "node:path";
import type { Config } from "../config/config.ts";
import { git, tryGit } from "../git/git.ts";
import { TRASH_REFS } from "../git/trash_ref.ts";
import { DAY_MS, isoDay } from "../platform/clock.ts";
import { readPieces, writeWhole } from "../platform/file_pieces.ts";
import { isInside, listFolder, realPath, removePath, targetExists, unlessAbsent } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { removeTree } from "../platform/remove_tree.ts";
import { isSupervised, readRun, runFolder } from "../runs/run_store.ts";
import { layersFolder } from "../sandbox/spec.ts";
import { removeTrashFolder, trashFolderOf } from "../tasks/close/trash_files.ts";
import { listClosedTasks, TRASH_DAYS } from "../tasks/closed_tasks.ts";
import type { Task } from "../tasks/task.ts";
import { listTasks } from "../tasks/task_store.ts";

/** One thing that a prune does. A dry run lists these without applying them. */
export interface PruneStep {
  verb: "remove" | "archive";
  /** A path, or a ref with its repository. */
  target: string;
  bytes: number | null;
  apply(): void | Promise<unknown>;
}

const SERVICE_LOG = /^(dispatch|prune|watch|web)(\.err)?\.log$/;
const TRASH_TIME = /^(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d)(?:-\d+)?$/;

export async function planPrune(host: Host, config: Config, keepDays: number): Promise<PruneStep[]> {
  const daysAgo = (days: number): number => host.now().getTime() - days * DAY_MS;
  const open = listTasks(host);
  const restorable = listClosedTasks(host).filter(({ id }) => trashedAt(id) >= daysAgo(TRASH_DAYS));
  // An open task's folder is that of a close which was killed half way.
  const inUse = [
    ...restorable.map(({ task, id }) => trashFolderOf(host, task, id)),
    ...open.flatMap((task) => task.closing ? trashFolderOf(host, task, task.closing.id) : []),
  ];
  return [
    ...oldRunsAndLogs(host, [...open, ...restorable.map(({ task }) => task)], daysAgo(keepDays)),
    ...serviceLogs(host, daysAgo(keepDays)),
    ...oldTrashFolders(host.paths.trash, daysAgo(TRASH_DAYS), inUse),
    ...await oldTrashRefs(host, config, daysAgo(TRASH_DAYS)),
  ];
}

function oldRunsAndLogs(host: Host, tasks: readonly Task[], cutoff: number): PruneStep[] {
  const latest = new Set(
    tasks.flatMap((task) => Object.values(task.agent_launches).map(({ run_id }) => run_id)),
  );
  const steps: PruneStep[] = [];
  const keptLogs = new Set<string>();
  for (const { name: runId } of listFolder(host.paths.runs).filter((entry) => entry.isDirectory)) {
    const [run, folder] = [readRun(host, runId), runFolder(host, runId)];
    const lastActive = run ? Date.parse(run.finished_at ?? run.started_at ?? run.created_at) : modifiedAt(folder);
    if (lastActive < cutoff && !latest.has(runId) && !isSupervised(host, runId)) steps.push(runRemoval(folder));
    else if (run?.log) keptLogs.add(basename(run.log));
  }
  const logs = pathsIn(host.paths.agentLogs).filter((path) =>
    !keptLogs.has(basename(path)) && modifiedAt(path) < cutoff
  );
  return [...steps, ...logs.map(removal)];
}

/** launchd keeps its log files open, so they are emptied in place instead of moved. */
function serviceLogs(host: Host, cutoff: number): PruneStep[] {
  const archive = join(host.paths.logs, "archive");
  const today = isoDay(host.now());
  const rotations = pathsIn(host.paths.logs).filter((path) => SERVICE_LOG.test(basename(path)) && sizeOf(path) > 0)
    .map((path): PruneStep => ({
      verb: "archive",
      target: path,
      bytes: sizeOf(path),
      apply(): void {
        Deno.mkdirSync(archive, { recursive: true });
        using copy = Deno.openSync(join(archive, `${basename(path)}.${today}`), { append: true, create: true });
        for (const piece of readPieces(path)) writeWhole(copy, piece);
        Deno.truncateSync(path);
      },
    }));
  const hasExpired = (path: string): boolean =>
    Date.parse(path.match(/\.(\d{4}-\d\d-\d\d)$/)?.[1] ?? "") + DAY_MS < cutoff;
  return [...rotations, ...pathsIn(archive).filter(hasExpired).map(removal)];
}

/** A branch's name may hold slashes, so the dated folders lie at any depth. One on another disk is a link. */
function oldTrashFolders(folder: string, cutoff: number, inUse: readonly string[], depth = 0): PruneStep[] {
  return listFolder(folder).flatMap(({ name, isDirectory, isSymlink }): PruneStep[] => {
    const path = join(folder, name);
    if (depth === 0 || !TRASH_TIME.test(name)) {
      return isDirectory ? oldTrashFolders(path, cutoff, inUse, depth + 1) : [];
    }
    // A branch may be named like a time, and so may a folder of the user's. So it goes whole, once all of them are old.
    const isOld = trashedAt(name) < cutoff && !listFolder(path).some((entry) => trashedAt(entry.name) >= cutoff);
    if (!isOld || inUse.some((used) => isInside(used, path))) return [];
    // A link to a disk that is not mounted waits for it.
    if (!isDirectory && !(isSymlink && targetExists(path))) return [];
    return [{
      verb: "remove",
      target: path,
      bytes: sizeOf(realPath(path)),
      apply: () => removeWithEmptyParents(path, depth),
    }];
  });
}

async function oldTrashRefs(host: Host, config: Config, cutoff: number): Promise<PruneStep[]> {
  const steps: PruneStep[] = [];
  for (const repo of new Set(config.projects.map((project) => project.repo.path))) {
    const refs = await tryGit(host, "/", ["-C", repo, "for-each-ref", "--format=%(refname)", TRASH_REFS]) ?? "";
    for (const ref of refs.split("\n").filter((name) => trashedAt(basename(name)) < cutoff)) {
      const apply = (): Promise<string> => git(host, repo, ["update-ref", "-d", ref]);
      steps.push({ verb: "remove", target: `${ref} in ${repo}`, bytes: null, apply });
    }
  }
  return steps;
}

export function removal(path: string): PruneStep {
  return { verb: "remove", target: path, bytes: sizeOf(path), apply: () => removePath(path) };
}

/** The sandbox's layers are not measured, since a command may have left folders there that cannot be read. */
function runRemoval(folder: string): PruneStep {
  const paths = listFolder(folder).map(({ name }) => join(folder, name)).filter((path) =>
    path !== layersFolder(folder)
  );
  const bytes = paths.reduce((sum, path) => sum + sizeOf(path), 0);
  return { verb: "remove", target: folder, bytes, apply: () => removeTree(folder) };
}

function removeWithEmptyParents(path: string, levels: number): void {
  removeTrashFolder(path);
  if (levels > 0 && listFolder(dirname(path)).length === 0) removeWithEmptyParents(dirname(path), levels - 1);
}

/** NaN, which is older than nothing, for a name that is not a time. */
function trashedAt(name: string): number {
  return TRASH_TIME.test(name) ? Date.parse(name.replace(TRASH_TIME, "$1-$2-$3T$4:$5:$6Z")) : NaN;
}

function pathsIn(folder: string): string[] {
  return listFolder(folder).filter((entry) => entry.isFile).map(({ name }) => join(folder, name));
}

function modifiedAt(path: string): number {
  return unlessAbsent(() => Deno.lstatSync(path).mtime?.getTime()) ?? NaN;
}

function sizeOf(path: string): number {
  const info = unlessAbsent(() => Deno.lstatSync(path));
  if (!info?.isDirectory) return info?.size ?? 0;
  return listFolder(path).reduce((sum, { name }) => sum + sizeOf(join(path, name)), 0);
}
