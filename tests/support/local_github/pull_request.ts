import { randomBytes } from "node:crypto";

const UNFINISHED = ["QUEUED", "IN_PROGRESS", "WAITING", "PENDING", "REQUESTED"];

export function isFinished({ state }) {
  return !UNFINISHED.includes(state);
}

/** Its methods are what people and CI do on GitHub; none counts as a write. Each takes `{at}` for the event's time. */
export class LocalPullRequest {
  /** OPEN, MERGED or CLOSED. */
  state = "OPEN";
  closedAt = null;
  /** MERGEABLE, CONFLICTING or UNKNOWN. */
  mergeable = "MERGEABLE";
  isInMergeQueue = false;
  /** Whether the viewer lacks the right to make it a draft. */
  isOffLimits = false;
  /** A commit to show as the head, as GitHub does for a while after a push. */
  staleHead = null;
  /** The name of a field to answer with an error, such as `reviews` or `statusCheckRollup`. */
  brokenField = null;
  labels = [];
  events = [];
  reviews = [];
  threads = [];
  comments = [];
  #sha = randomSha();

  constructor(repository, branch, options) {
    const { github } = repository;
    const { draft = false, title = `Work on ${branch}`, body = "", base = "main", fork = null } = options;
    Object.assign(this, { repository, github, branch, title, body, base, fork, isDraft: draft });
    this.author = options.author === undefined ? fork ?? github.viewer : options.author;
    this.number = repository.takeNumber(options.number);
    this.id = `PR_${github.nextId()}`;
    this.url = `${repository.url}/pull/${this.number}`;
    this.createdAt = github.time(options.at);
  }

  /** Follows the bare remote's branch while the pull request is open. */
  get headSha() {
    const follows = this.state === "OPEN" && (this.fork === null || this.fork === this.github.viewer);
    return this.#sha = (follows && this.repository.shaOf(this.branch)) || this.#sha;
  }

  /** A new head, for a branch that is not on a bare remote. */
  push(sha = randomSha()) {
    return this.#sha = sha;
  }

  /**
   * Sets a check of the head commit to a conclusion or an unfinished status. A finished check of that name stays in the
   * list, superseded. `app` makes it another service's; `newRun` starts another run of the workflow.
   */
  check(name, state, options = {}) {
    const { log, workflow = "CI", event = "pull_request", app = "github-actions", newRun, sha = this.headSha } =
      options;
    const { checks, runs } = this.repository;
    const createdAt = this.github.time(options.at);
    let run = newRun
      ? null
      : runs.findLast((one) => one.sha === sha && one.workflow === workflow && one.event === event);
    if (app !== "github-actions") run = null;
    else if (!run) runs.push(run = { id: this.github.nextId(), sha, workflow, event, branch: this.branch, createdAt });
    let check = checks.find((one) =>
      one.sha === sha && one.run === run && one.app === app && one.name === name && !isFinished(one)
    );
    if (!check) checks.push(check = { id: this.github.nextId(), sha, run, app, name, createdAt });
    return Object.assign(check, { state, log });
  }

  /** Sets a commit status: SUCCESS, FAILURE, ERROR, PENDING or EXPECTED. */
  status(context, state, { at, sha = this.headSha } = {}) {
    const { repository } = this;
    repository.checks = repository.checks.filter((one) => one.sha !== sha || one.context !== context);
    repository.checks.push({ sha, context, state, createdAt: this.github.time(at) });
  }

  /**
   * `state` is APPROVED, CHANGES_REQUESTED, COMMENTED or PENDING. `name[bot]` is a bot, and null a deleted account.
   * `threads` are `{body, path, line, outdated}`. The result has `dismiss()`, and `threads` with `resolve()` and `reply()`.
   */
  review(author, state, { body = "", threads = [], at } = {}) {
    const createdAt = this.github.time(at);
    const review = { id: `PRR_${this.github.nextId()}`, author, state, body, createdAt };
    review.dismiss = () => review.state = "DISMISSED";
    review.threads = threads.map(({ body = "Why?", path = "README.md", line = 1, outdated = false }) => {
      const thread = { path, line, outdated, isResolved: false, comments: [{ author, body, createdAt, review }] };
      thread.resolve = () => thread.isResolved = true;
      // Each reply is a review of its own.
      thread.reply = (author, body, { at } = {}) => {
        const review = this.review(author, "COMMENTED", { at });
        thread.comments.push({ author, body, createdAt: review.createdAt, review });
      };
      return thread;
    });
    this.reviews.push(review);
    this.threads.push(...review.threads);
    return review;
  }

  comment(author, body, { at } = {}) {
    this.comments.push({ author, body, createdAt: this.github.time(at) });
  }

  /** Adds a label, or takes it off and adds it again. */
  label(name, { at } = {}) {
    this.labels = [...new Set([...this.labels, name])];
    this.#record("LabeledEvent", at, { label: { name } });
  }

  markReady({ at } = {}) {
    if (this.isDraft) this.#record("ReadyForReviewEvent", at);
    this.isDraft = false;
  }

  markDraft({ at } = {}) {
    if (!this.isDraft) this.#record("ConvertToDraftEvent", at);
    this.isDraft = true;
  }

  /** Leaves the bare remote as it is, like a squash merge that nobody has fetched. */
  merge({ at } = {}) {
    this.close({ at });
    this.state = "MERGED";
  }

  close({ at } = {}) {
    this.push(this.headSha);
    this.state = "CLOSED";
    this.closedAt = this.github.time(at);
  }

  reopen() {
    this.state = "OPEN";
    this.closedAt = null;
  }

  #record(type, at, details = {}) {
    this.events.push({ __typename: type, createdAt: this.github.time(at), ...details });
  }
}

function randomSha() {
  return randomBytes(20).toString("hex");
}
