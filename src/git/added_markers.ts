import type { Host } from "../platform/host.ts";
import { git } from "./git.ts";

const MARKER = "^((<{7,}|>{7,}|[|]{7,})( .*)?|={7})\r?$";

/** The files in which `commit` has a conflict marker that none of the `sides` had: a test fixture may hold its own. */
export async function filesWithAddedMarkers(
  host: Host,
  cwd: string,
  commit: string,
  sides: readonly string[],
): Promise<string[]> {
  let added: Set<string> | undefined;
  for (const side of sides) {
    const here = await addedSince(host, cwd, side, commit);
    added = added?.intersection(here) ?? here;
    if (added.size === 0) break;
  }
  return [...new Set([...added ?? []].map((entry) => entry.slice(0, entry.indexOf("\0"))))];
}

async function addedSince(host: Host, cwd: string, side: string, commit: string): Promise<Set<string>> {
  // Not `diff --check`, which passes over files marked as binary, as lock files often are.
  const options = ["-r", "--text", "--unified=0", "--find-renames", "--no-prefix", `-G${MARKER}`];
  const patch = await git(host, cwd, ["-c", "core.quotePath=false", "diff-tree", ...options, side, commit]);
  const marker = new RegExp(MARKER);
  const found = new Set<string>();
  let file = "";
  for (const line of patch.split("\n")) {
    if (line.startsWith("+++ ")) file = line.slice("+++ ".length).trimEnd();
    else if (line.startsWith("+") && marker.test(line.slice(1))) found.add(`${file}\0${line}`);
  }
  return found;
}
