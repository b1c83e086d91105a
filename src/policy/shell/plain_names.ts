import { join } from "node:path";
import type { Scope } from "../tool_call.ts";

/** Beyond this the search would keep the agent waiting, and adding `--` is the quicker way. */
const MAX_ENTRIES = 5000;

/** Whether no name in the worktree, even cut at its blanks, could be taken for an option. */
export function hasOnlyPlainNames({ worktree, files }: Scope): boolean {
  const paths = [worktree];
  for (const path of paths) {
    const names = files.list(path);
    if (names.some((name) => /(^|[\s"'\\])-/.test(name)) || paths.length + names.length > MAX_ENTRIES) {
      return false;
    }
    paths.push(...names.map((name) => join(path, name)));
  }
  return true;
}
