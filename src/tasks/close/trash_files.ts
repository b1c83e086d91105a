import { dirname, join } from "node:path";
import { gitEntries } from "../../git/git.ts";
import { innerRepositories } from "../../git/worktree_status.ts";
import { compactTimestamp } from "../../platform/clock.ts";
import { unlessAbsent } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { copyEntry, fingerprintOf } from "../start/included_files.ts";
import type { Task } from "../task.ts";

/**
 * Keeps the ignored files that cannot be made again: every `.env*`, and each `.worktreeinclude` copy that has changed.
 * They are copied, so that the worktree is whole if git then refuses to remove it. Returns the folder, if any was kept.
 */
export async function trashIgnoredFiles(host: Host, task: Task): Promise<string | null> {
  const worktree = task.worktree_path;
  const changedCopies = Object.entries(task.included_files ?? {}).filter(([path, fingerprint]) => {
    const info = unlessAbsent(() => Deno.lstatSync(join(worktree, path)));
    return info && !info.isDirectory && fingerprintOf(join(worktree, path)) !== fingerprint;
  });
  const paths = new Set([...await environmentFiles(host, worktree, ""), ...changedCopies.map(([path]) => path)]);
  if (paths.size === 0) return null;

  const folder = join(host.paths.trash, task.project, task.branch, compactTimestamp(host.now()));
  for (const path of paths) {
    // They hold secrets.
    Deno.mkdirSync(dirname(join(folder, path)), { recursive: true, mode: 0o700 });
    copyEntry(join(worktree, path), join(folder, path));
  }
  return folder;
}

async function environmentFiles(host: Host, worktree: string, below: string): Promise<string[]> {
  const folder = join(worktree, below);
  const ignored = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--", ":(glob)**/.env*"];
  const names = (await gitEntries(host, folder, ignored)).filter((name) => /(^|\/)\.env[^/]*$/.test(name));
  const paths = names.map((name) => join(below, name));
  for (const inner of await innerRepositories(host, folder)) {
    paths.push(...await environmentFiles(host, worktree, join(below, inner)));
  }
  return paths;
}
