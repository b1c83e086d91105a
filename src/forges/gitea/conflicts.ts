import { runGit } from "../../git/git.ts";
import { MINUTE_MS } from "../../platform/clock.ts";
import { PabloError } from "../../platform/errors.ts";
import type { At } from "../forge.ts";
import type { PullRequest } from "../pull_request.ts";
import type { GiteaPull } from "./shapes.ts";

type Mergeable = PullRequest["mergeable"];

/** Gitea's `mergeable` is false for a conflict, but also for every draft and while it checks. Null when git must tell. */
export function mergeableByGitea({ state, mergeable, merge_base, base }: GiteaPull): Mergeable | null {
  if (state !== "open") return "unknown";
  return mergeable || merge_base === base.sha ? "clean" : null;
}

/** Trial merges in the project's checkout. They add objects, and touch no ref, index or file. */
export class TrialMerges {
  #fetches: Promise<boolean> = Promise.resolve(true);

  constructor(readonly at: At) {}

  async judge({ base, head }: GiteaPull): Promise<Mergeable> {
    const { host, checkout } = this.at;
    const commits = [base.sha, head.sha];
    if (!checkout || !commits.every((sha) => /^[\da-f]{40,64}$/.test(sha))) return "unknown";
    const merge = async (): Promise<Mergeable> => {
      const { code, stdout } = await runGit(host, checkout.path, ["merge-tree", "--write-tree", ...commits]);
      // A commit that is missing also gives exit code 1, but no tree.
      return code === 0 ? "clean" : code === 1 && /^[\da-f]{40}/.test(stdout) ? "conflicting" : "unknown";
    };
    const fetch = async (): Promise<boolean> => {
      const flags = ["--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc"];
      const args = ["fetch", ...flags, "--", checkout.primary_remote, ...commits];
      return (await runGit(host, checkout.path, args, { timeoutMs: MINUTE_MS })).code === 0;
    };
    try {
      const verdict = await merge();
      if (verdict !== "unknown") return verdict;
      // One at a time, and none after one has failed.
      await (this.#fetches = this.#fetches.then((works) => works && fetch()));
      return await merge();
    } catch (error) {
      if (error instanceof PabloError) return "unknown";
      throw error;
    }
  }
}
