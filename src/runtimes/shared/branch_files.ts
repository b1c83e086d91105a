import { join } from "node:path";
import { gitEntries, tryGit } from "../../git/git.ts";
import { commitOf } from "../../git/refs.ts";
import { PabloError } from "../../platform/errors.ts";
import { pathExists } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import type { SessionRequest } from "../runtime.ts";

/**
 * Refuses a launch when the branch adds or changes a file below `paths`, which the runtime would load whatever it is
 * told. What the primary branch holds is the project's own, and what git ignores is the user's.
 */
export async function refuseBranchFiles(
  host: Host,
  { worktree, primaryRef }: SessionRequest,
  { runtime, paths }: { runtime: string; paths: readonly string[] },
): Promise<void> {
  const present = paths.filter((path) => pathExists(join(worktree, path)));
  if (present.length === 0) return;
  // With the folders above them, since one of those could be a link or a submodule.
  const roots = [...new Set(present.map((path) => `:(icase)${path.split("/")[0]}`))];
  const list = (...args: string[]): Promise<string[]> => gitEntries(host, worktree, [...args, "-z", "--", ...roots]);
  const differingFrom = (commit: string): Promise<string[]> =>
    list("diff", "--name-only", "--no-renames", "--ignore-submodules=none", "--diff-filter=d", commit);

  const tip = await commitOf(host, worktree, primaryRef);
  const base = tip && await tryGit(host, worktree, ["merge-base", tip, "HEAD"]);
  const againstTip = tip ? await differingFrom(tip) : await list("ls-files");
  // A file that differs only because the primary branch has moved on was not changed by this branch.
  const againstBase = base ? await differingFrom(base) : againstTip;
  const untracked = await list("ls-files", "--others", "--exclude-standard");
  const changed = [...againstTip.filter((file) => againstBase.includes(file)), ...untracked]
    .filter((file) => present.some((path) => areNested(file, path)));
  if (changed.length === 0) return;
  throw new PabloError(
    `Cannot start an agent in "${worktree}": the branch changes ${changed.join(", ")}, ` +
      `which ${runtime} would load outside the guard`,
    { hint: `Review those files and merge them into ${primaryRef} first, or use another runtime for this task.` },
  );
}

/** Ignores case: on macOS, `.Claude` is the folder `.claude`. */
function areNested(first: string, second: string): boolean {
  const [a = "", b = ""] = [first, second].map((path) => `${path.toLowerCase().replace(/\/$/, "")}/`);
  return a.startsWith(b) || b.startsWith(a);
}
