import type { Host } from "../platform/host.ts";
import { abridged } from "../platform/wording.ts";
import { gitLines } from "./git.ts";
import { shortSha } from "./history.ts";

export interface Commit {
  sha: string;
  author: string;
  subject: string;
  /** When it was written, in seconds since 1970. */
  time: number;
  /** What a rebase keeps of it, even through a conflict. */
  identity: string;
}

const NAMED_COMMITS = 3;

/** The commits of `side` that `head` holds neither as they are nor replayed. Those of `excused` do not count. */
export async function commitsLeftOut(
  host: Host,
  cwd: string,
  { head, side, excused }: { head: string; side: string; excused: readonly string[] },
): Promise<Commit[]> {
  const log = async (tip: string, not: readonly string[]): Promise<Commit[]> => {
    const format = ["--no-merges", "--no-show-signature", "--reverse", "--format=%H%x00%an%x00%at%x00%s"];
    const lines = await gitLines(host, cwd, ["log", ...format, tip, "--not", ...not, "--"]);
    return lines.map((line) => {
      const [sha = "", author = "", time = "", subject = ""] = line.split("\0");
      return { sha, author, subject, time: Number(time), identity: [author, time, subject].join("\0") };
    });
  };
  const missing = await log(side, [head, ...excused]);
  if (missing.length === 0) return [];
  const held = new Set((await log(head, [side])).map(({ identity }) => identity));
  return missing.filter(({ identity }) => !held.has(identity));
}

export function nameCommits(commits: readonly Commit[]): string {
  const names = commits.map(({ sha, subject, author }) => `${shortSha(sha)} "${subject}" by ${author}`);
  return abridged(names, NAMED_COMMITS);
}
