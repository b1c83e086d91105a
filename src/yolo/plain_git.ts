import { resolve } from "node:path";
import { gitEntries } from "../git/git.ts";
import { withGitSettings } from "../git/with_git_settings.ts";
import { PabloError } from "../platform/errors.ts";
import { isInside, realPath } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";

const PLAIN_SETTINGS = [
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "core.logAllRefUpdates=true",
  "submodule.recurse=false",
  "diff.ignoreSubmodules=dirty",
  "push.followTags=false",
  "push.recurseSubmodules=no",
];

/**
 * A host whose git runs nothing that the writer could have changed. Hooks and filters may call the worktree's scripts,
 * so hooks are off, and a file that needs a filter is an error: without git-crypt's, it would be pushed as plain text.
 */
export async function plainGit(host: Host, worktree: string): Promise<Host> {
  const entries = await gitEntries(host, worktree, ["config", "--null", "--list", "--name-only", "--show-origin"]);
  const files = new Set(entries.flatMap((entry) => entry.match(/^file:(.+)$/s)?.[1] ?? []));
  const own = [...files].find((file) => isInside(realPath(resolve(worktree, file)), realPath(worktree)));
  if (own) throw new PabloError(`git reads settings from "${own}", which is in the worktree`);
  const filters = new Set(entries.flatMap((entry) => entry.match(/^(filter\..+)\.\w+$/s)?.[1] ?? []));
  const refusals = [...filters].flatMap((filter) =>
    ["clean=", "smudge=", "process=", "required=true"].map((setting) => `${filter}.${setting}`)
  );
  return withGitSettings(host, [...PLAIN_SETTINGS, ...refusals]);
}
