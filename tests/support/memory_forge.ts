import { PabloError } from "../../src/platform/errors.ts";
import { known, unknownBecause } from "../../src/platform/known.ts";
import { aPullRequest } from "./pull_request_facts.ts";

/**
 * A forge with one pull request, in this process. `faults` is what becomes of the next calls: "fail" stops any call,
 * "refuse" stops the next write, and "lose" loses the reply to it.
 */
export class MemoryForge {
  faults = [];
  /** Each flip: `{to, pr}`, with the pull request as it then was. */
  flips = [];

  constructor(branch, now) {
    this.now = () => now().toISOString();
    const lists = { requestedReviewers: [], openThreads: [], conversation: [], labels: [] };
    this.pr = aPullRequest({ ...lists, url: "https://forge.example/1", headBranch: branch, createdAt: this.now() });
  }

  fetchSnapshots(_at, subjects) {
    const pullRequest = this.faults[0] === "fail" && this.faults.shift()
      ? unknownBecause("down")
      : known(structuredClone(this.pr));
    return Promise.resolve(new Map(subjects.map(({ branch }) => [branch, { pullRequest, issueStatus: null }])));
  }

  markReady() {
    return this.#flip("ready", { isDraft: false, readyAt: this.now() });
  }

  markDraft() {
    return this.#flip("drafted", { isDraft: true });
  }

  #flip(to, change) {
    const fault = this.faults.shift();
    if (fault !== "refuse" && fault !== "fail") {
      this.flips.push({ to, pr: structuredClone(this.pr) });
      Object.assign(this.pr, change);
    }
    return fault ? Promise.reject(new PabloError("down")) : Promise.resolve(to);
  }
}
