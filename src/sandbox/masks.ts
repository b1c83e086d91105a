import { join, relative } from "node:path";
import { gitEntries } from "../git/git.ts";
import { writeFileAtomically } from "../platform/atomic_file.ts";
import { listFolder, readJson, readText, unlessAbsent } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { isCredential } from "../policy/paths.ts";
import { matchesResource } from "../policy/rule.ts";
import { maskOf } from "./mounts.ts";
import type { SandboxSpec } from "./spec.ts";

const SECRET_SETTING = /^[ \t]*(extraheader|helper|[\w-]*(token|pass|password|secret))[ \t]*=.*\n?/gim;
const LOGIN_IN_URL = /(https?:\/\/)[^\s/]*@/g;

/**
 * Writes a stand-in for each file that may hold credentials, and returns the real files' paths. The worktree is searched
 * again only when such a file has come or gone at its top, as when a startup script has copied `.env` in.
 */
export async function updateMasks(host: Host, spec: SandboxSpec): Promise<string[]> {
  const file = join(spec.folder, "masks.json");
  const atTop = listFolder(spec.worktree).map(({ name }) => name).filter(isCredential).join("/");
  const known = readJson(file) as { atTop: string; masked: string[] } | undefined;
  if (known?.atTop === atTop) return known.masked;

  const masked = await secretFiles(host, spec);
  for (const path of masked) writeFileAtomically(maskOf(spec, path), "");
  const config = join(spec.git.common, "config");
  writeFileAtomically(
    maskOf(spec, config),
    (readText(config) ?? "").replace(SECRET_SETTING, "").replace(LOGIN_IN_URL, "$1"),
  );
  masked.push(config);
  writeFileAtomically(file, JSON.stringify({ atTop, masked }));
  return masked;
}

/** A committed file is left as it is: git would show it in any case, and tests often need it. */
async function secretFiles(host: Host, { worktree, unreadable, revealed }: SandboxSpec): Promise<string[]> {
  const untracked = ["ls-files", "-z", "--others", "--exclude-standard"];
  const lists = await Promise.all(
    [untracked, [...untracked, "--ignored", "--directory"]].map((args) => gitEntries(host, worktree, args)),
  );
  const isDenied = (path: string): boolean =>
    unreadable.some((pattern) => matchesResource(pattern, path) || matchesResource(pattern, relative(worktree, path)));
  return lists.flat().map((name) => join(worktree, name))
    .filter((path) => (isCredential(path) || isDenied(path)) && !revealed.includes(path))
    .filter((path) => unlessAbsent(() => Deno.lstatSync(path).isFile));
}
