import { dirname, join } from "node:path";
import { git, GitError, runGit } from "../../git/git.ts";
import { readPieces } from "../../platform/file_pieces.ts";
import { isInside, pathExists, realPath, removePath } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { sha256, sha256OfPieces } from "../../platform/sha256.ts";

const PATTERNS_FILE = ".worktreeinclude";

/** Copies the checkout's ignored files that match its `.worktreeinclude`, and returns each one's fingerprint by path. */
export async function copyIncludedFiles(
  host: Host,
  checkout: string,
  worktree: string,
): Promise<Record<string, string>> {
  if (!pathExists(join(checkout, PATTERNS_FILE))) return {};
  const matching = await git(host, checkout, ["ls-files", "-z", "--others", "--ignored", "-X", PATTERNS_FILE]);
  const ignored = await runGit(host, checkout, ["check-ignore", "-z", "--stdin"], { stdin: matching });
  // Exit code 1 only says that none of them is ignored.
  if (ignored.code > 1) throw new GitError("check-ignore", ignored);

  const fingerprints: Record<string, string> = {};
  // A name that ends in a slash is a nested repository.
  for (const path of ignored.stdout.split("\0").filter((name) => name && !name.endsWith("/"))) {
    const [source, copy] = [join(checkout, path), join(worktree, path)];
    if (pathExists(copy) || !isInside(realPath(dirname(copy)), realPath(worktree))) continue;
    Deno.mkdirSync(dirname(copy), { recursive: true });
    copyEntry(source, copy);
    fingerprints[path] = fingerprintOf(copy);
  }
  return fingerprints;
}

/** Copies a file with its mode, or a link as a link. */
function copyEntry(source: string, copy: string): void {
  removePath(copy);
  if (Deno.lstatSync(source).isSymlink) Deno.symlinkSync(Deno.readLinkSync(source), copy);
  else Deno.copyFileSync(source, copy);
}

/** The SHA-256 of a file's content, or of a link's target. */
export function fingerprintOf(path: string): string {
  return Deno.lstatSync(path).isSymlink ? sha256(Deno.readLinkSync(path)) : sha256OfPieces(readPieces(path));
}
