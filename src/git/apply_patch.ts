import { dirname, join } from "node:path";
import { writeFileAtomically } from "../platform/atomic_file.ts";
import { PabloError } from "../platform/errors.ts";
import { removePath, unlessAbsent } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { complaintOf } from "../platform/program.ts";
import { gitEntries, runGit } from "./git.ts";

/** The user's settings could make git mend or refuse white space, or match lines loosely. */
const APPLY = ["-c", "apply.ignoreWhitespace=no", "apply", "--whitespace=nowarn"];

/** Applies a patch without renames to the files, and not to the index: all of it or none. Returns the paths. */
export async function applyPatchFile(host: Host, worktree: string, patch: string): Promise<string[]> {
  const check = await runGit(host, worktree, [...APPLY, "--check", patch]);
  if (check.code !== 0) {
    const isApplied = (await runGit(host, worktree, [...APPLY, "--check", "--reverse", patch])).code === 0;
    throw new PabloError(isApplied ? "the worktree already holds it" : `it no longer fits:\n${complaintOf(check)}`);
  }
  const counts = await gitEntries(host, worktree, [...APPLY, "--numstat", "-z", patch]);
  const paths = [...new Set(counts.map((entry) => entry.replace(/^\S+\t\S+\t/, "")))];
  // Git removes the old files before it writes the new ones, and does not go back if a write then fails.
  const restorers = paths.map((path) => restorerOf(join(worktree, path)));
  const result = await runGit(host, worktree, [...APPLY, patch]);
  // A file that git could not delete gets only a warning.
  if (result.code === 0 && !result.stderr.includes("unable to unlink")) return paths;
  for (const restore of restorers) restore();
  throw new PabloError(`git could not write it: ${complaintOf(result)}`);
}

function restorerOf(path: string): () => void {
  const read = (): { link: string } | { bytes: string; mode: number } | null => {
    const info = unlessAbsent(() => Deno.lstatSync(path));
    if (info?.isSymlink) return { link: Deno.readLinkSync(path) };
    return info?.isFile ? { bytes: Deno.readFileSync(path).toBase64(), mode: (info.mode ?? 0o644) & 0o777 } : null;
  };
  const before = read();
  return () => {
    if (JSON.stringify(read()) === JSON.stringify(before)) return;
    removePath(path);
    if (!before) return;
    Deno.mkdirSync(dirname(path), { recursive: true });
    if ("link" in before) Deno.symlinkSync(before.link, path);
    else writeFileAtomically(path, Uint8Array.fromBase64(before.bytes), { mode: before.mode });
  };
}
