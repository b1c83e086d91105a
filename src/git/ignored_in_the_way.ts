import { join } from "node:path";
import { unlessAbsent } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { gitEntries } from "./git.ts";

/** How the worktree is about to take in a commit. */
export interface WorktreeMove {
  kind: "checkout" | "merge" | "rebase";
  commit: string;
}

/** The ignored files of a clean worktree that the moves would replace. Git overwrites those without a word. */
export async function ignoredInTheWay(host: Host, worktree: string, moves: readonly WorktreeMove[]): Promise<string[]> {
  const list = (...args: string[]): Promise<string[]> => gitEntries(host, worktree, args);
  const names = ["-z", "--name-only", "--no-renames"];
  const written: string[][] = [];
  for (const { kind, commit } of moves) {
    written.push(await list("diff", ...names, "--diff-filter=d", `HEAD${kind === "merge" ? "..." : ".."}${commit}`));
    if (kind !== "rebase") continue;
    // A file that one commit adds and a later one deletes is written too, while they are replayed.
    const replayed = moves.filter((move) => move.commit !== commit).map((move) => move.commit);
    const range = ["HEAD", ...replayed, "--not", commit, "--"];
    written.push(await list("log", ...names, "--no-show-signature", "--format=", "--diff-filter=D", ...range));
  }
  const tracked = new Set(await list("ls-files", "-z"));
  const occupied = [...new Set(written.flat())].filter((path) => !tracked.has(path))
    .flatMap((path) => occupant(worktree, path) ?? []);
  if (occupied.length === 0) return [];
  return await list("ls-files", "-z", "--others", "--", ...new Set(occupied.map((path) => `:(literal)${path}`)));
}

/** What is at the path now, or the file or link that stands where one of its folders would go. */
function occupant(worktree: string, path: string): string | null {
  const parts = path.split("/");
  for (let depth = 1; depth <= parts.length; depth++) {
    const prefix = parts.slice(0, depth).join("/");
    const info = unlessAbsent(() => Deno.lstatSync(join(worktree, prefix)));
    if (!info) return null;
    if (!info.isDirectory) return prefix;
  }
  return path;
}
