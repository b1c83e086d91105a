import { randomBytes } from "node:crypto";

export const PASSED = ["SUCCESS", "NEUTRAL", "SKIPPED"];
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
  /** Replaces the state that follows from the repository's rules: BEHIND, UNKNOWN, … */
  mergeStateStatus = null;
  /** The logins whose review is asked for. */
  requested = [];
  /** Whether the viewer lacks the right to make it a draft. */
  isOffLimits = false;
  /** A commit to show as the head, as GitHub does for a while after a push. */
  staleHead = null;
  /** The name of a field to answer with an error, such as `reviews` or `statusCheckRollup`. */
  brokenField = null;
  brokenMessage = null;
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
   * list, as an earlier attempt, unless `twin` makes this a second job of that name. `app` makes it another service's;
   * `newRun` starts another run of the workflow; `file` tells apart workflows of one name.
   */
  check(name, state, options = {}) {
    const { log, app = "github-actions", twin = false, sha = this.headSha } = options;
    const { checks } = this.repository;
    const createdAt = this.github.time(options.at);
    const run = app === "github-actions" ? this.run(null, options) : null;
    let check = checks.find((one) =>
      one.sha === sha && one.run === run && one.app === app && one.name === name && one.twin === twin &&
      !isFinished(one)
    );
    if (!check) checks.push(check = { id: this.github.nextId(), sha, run, app, name, twin, createdAt });
    return Object.assign(check, { state, log });
  }

  /** Sets a workflow run's own state, as for a run without jobs. With null, its jobs decide. Options as for `check`. */
  run(state, { workflow = "CI", file = workflow, event = "pull_request", newRun, sha = this.headSha, at } = {}) {
    const { github, repository: { runs }, branch } = this;
    let run = !newRun && runs.findLast((one) => one.sha === sha && one.file === file && one.event === event);
    if (!run) runs.push(run = { id: github.nextId(), sha, workflow, file, event, branch, createdAt: github.time(at) });
    return Object.assign(run, { state });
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
  review(author, state, { body = "", threads = [], at, sha = this.headSha } = {}) {
    const createdAt = this.github.time(at);
    const review = { id: `PRR_${this.github.nextId()}`, author, state, body, createdAt, commit: { oid: sha } };
    if (state !== "PENDING") this.requested = this.requested.filter((login) => login !== author);
    review.dismiss = () => review.state = "DISMISSED";
    review.threads = threads.map(({ body = "Why?", path = "README.md", line = 1, outdated = false }) => {
      const thread = { path, line, outdated, isResolved: false, comments: [{ author, body, createdAt, review }] };
      thread.id = `PRRT_${this.github.nextId()}`;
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

  /** The result has `react()`, for a reaction by the viewer. */
  comment(author, body, { at } = {}) {
    const comment = { author, body, createdAt: this.github.time(at) };
    comment.react = () => comment.reactionGroups = [{ content: "THUMBS_UP", viewerHasReacted: true }];
    this.comments.push(comment);
    return comment;
  }

  enqueue({ at } = {}) {
    this.isInMergeQueue = true;
    this.#record("AddedToMergeQueueEvent", at);
  }

  /** `reason` is GitHub's: `failed_checks`, `manual`, … */
  dequeue(reason, { by = "github-merge-queue", at } = {}) {
    this.isInMergeQueue = false;
    this.#record("RemovedFromMergeQueueEvent", at, { reason, actor: { __typename: "User", login: by } });
  }

  disableAutoMerge(reason, { by = this.author, at } = {}) {
    this.#record("AutoMergeDisabledEvent", at, { reason, actor: { __typename: "User", login: by } });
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
