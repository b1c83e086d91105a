import { join } from "node:path";
import { readText } from "../../../src/platform/files.ts";
import { shellQuote } from "../../../src/platform/shell_quote.ts";
import { isFinished, LocalPullRequest, PASSED } from "./pull_request.ts";

export class LocalRepository {
  allowsDrafts = true;
  /** The protection of every base branch. Each of `codeOwners` must approve. */
  rules = { approvals: 0, codeOwners: [], checks: [], resolvedThreads: false };
  /** The logins that cannot be asked for a review. */
  outsiders = [];
  /** Installed apps that open a check suite for each commit, and never use it. */
  idleApps = [];
  issues = [];
  pullRequests = [];
  /** Check runs and commit statuses of every commit, superseded ones included. */
  checks = [];
  /** Runs of Actions workflows. */
  runs = [];
  #lastNumber = 0;

  constructor(github, slug, { path, remote }) {
    const [name, owner, host = "github.com"] = slug.split("/").reverse();
    Object.assign(this, { github, host, owner, name, path, remote, slug: `${owner}/${name}` });
    this.id = `R_${github.nextId()}`;
    this.url = `https://${host}/${this.slug}`;
    /** As PABLO's functions take it. */
    this.address = { host, owner, name };
  }

  /** Gives the checkout's `origin` a GitHub URL that leads to the bare remote, so that gh needs no `--repo` there. */
  async useAsOrigin() {
    const { box } = this.github;
    const script = `#!/bin/sh\nprogram=\${2%% *}\nexec git "\${program#git-}" ${shellQuote(this.remote)}\n`;
    const transport = box.write(join(box.root, `transport-${this.id}`), script, 0o755);
    await box.git(this.path, "config", "core.sshCommand", shellQuote(transport));
    await box.git(this.path, "config", "ssh.variant", "simple");
    await box.git(this.path, "remote", "set-url", "origin", `git@${this.host}:${this.slug}.git`);
  }

  /** The result's fields can be changed, and it has `comment(author, body)` and `close()`. */
  openIssue({ title = "Cart empties", body = "", labels = [], author = "reporter", number, at } = {}) {
    const { github } = this;
    const issue = {
      ...{ title, body, labels, author, state: "OPEN", createdAt: github.time(at), comments: [] },
      id: `I_${github.nextId()}`,
      number: this.takeNumber(number),
      comment: (author, body, { at } = {}) => issue.comments.push({ author, body, createdAt: github.time(at) }),
      close: () => issue.state = "CLOSED",
    };
    issue.url = `${this.url}/issues/${issue.number}`;
    this.issues.push(issue);
    return issue;
  }

  /** Options: draft, title, body, base, author, fork (its owner), number, at. */
  openPullRequest(branch, options = {}) {
    const pull = new LocalPullRequest(this, branch, options);
    this.pullRequests.push(pull);
    return pull;
  }

  /** By number, or the newest of a branch. */
  pullRequest(which) {
    return this.pullRequests.findLast(({ number, branch }) => which === number || which === branch);
  }

  takeNumber(number = this.#lastNumber + 1) {
    this.#lastNumber = Math.max(this.#lastNumber, number);
    return number;
  }

  /** The branch's commit on the bare remote, if there is one. Read from files: a poll asks for hundreds. */
  shaOf(branch) {
    if (!this.remote) return undefined;
    const ref = `refs/heads/${branch}`;
    const packed = () => readText(join(this.remote, "packed-refs"))?.split("\n").find((line) => line.slice(41) === ref);
    return (readText(join(this.remote, ref)) ?? packed())?.slice(0, 40);
  }

  /** The latest attempt at each of a run's jobs. */
  jobsOf(run) {
    return [
      ...new Map(this.checks.filter((check) => check.run === run).map((job) => [`${job.name} ${job.twin}`, job]))
        .values(),
    ];
  }

  /** A conclusion, or an unfinished status. */
  stateOf(run) {
    const jobs = this.jobsOf(run);
    if (run.state) return run.state;
    if (!jobs.every(isFinished)) return "IN_PROGRESS";
    const states = jobs.map(({ state }) => state).filter((state) => !PASSED.includes(state));
    return states.find((state) => state !== "CANCELLED") ?? states[0] ?? "SUCCESS";
  }
}
