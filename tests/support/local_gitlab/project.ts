// A project's state. Each object has the fields of its GraphQL type, and methods for what people and CI do.
import { paged } from "./schema.ts";

let lastId = 1000;
const now = () => new Date().toISOString().replace(/\.\d+/, "");
const randomSha = () => crypto.getRandomValues(new Uint8Array(20)).toHex();

export const user = (username) => ({ id: `gid://gitlab/User/${username}`, username, bot: username.endsWith("-bot") });

function noteBy(login, body, system = false) {
  const number = ++lastId;
  return { number, id: `gid://gitlab/Note/${number}`, author: user(login), body, system, createdAt: now() };
}

export class LocalProject {
  number = ++lastId;
  userPermissions = { readCommitStatus: true };
  requests = [];
  tickets = [];
  pipelines = [];

  constructor(address, fullPath) {
    Object.assign(this, { fullPath, webUrl: `${address}/${fullPath}` });
  }

  mergeRequest = ({ iid }) => this.requests.find((request) => request.iid === iid);
  issue = ({ iid }) => this.tickets.find((issue) => issue.iid === iid);
  pipeline = ({ iid }) => this.pipelines.find((pipeline) => pipeline.iid === iid);
  issues = ({ iids, ...page }) => paged(this.tickets.filter(({ iid }) => iids?.includes(iid) ?? true))(page);
  mergeRequests = ({ iids, sourceBranches, ...page }) =>
    paged(
      this.requests.filter(({ iid, sourceBranch }) =>
        (iids?.includes(iid) ?? true) && (sourceBranches?.includes(sourceBranch) ?? true)
      ).reverse(),
    )(page);

  openIssue({ title = "An issue", body = null, comment } = {}) {
    const number = this.tickets.length + 1;
    const notes = [noteBy("author", "changed the description", true), ...comment ? [noteBy("reviewer", comment)] : []];
    const issue = {
      ...{ number, iid: String(number), title, description: body, state: "opened" },
      ...{ webUrl: `${this.webUrl}/-/work_items/${number}`, labels: paged([]), notes: paged(notes) },
      close: () => issue.state = "closed",
    };
    this.tickets.push(issue);
    return issue;
  }

  /** `fields` are those of the GraphQL type. `sourceProject` names a fork. */
  openRequest(branch, fields = {}) {
    const request = new LocalMergeRequest(this, branch, fields);
    this.requests.push(request);
    return request;
  }

  /** A job is `[name, status, more]`. `more` may hold `allowFailure`, `log`, `kind` and `downstreamPipeline`. */
  runPipeline(status, jobs = [], ref = "main") {
    const number = ++lastId;
    const pipeline = {
      ...{ number, id: `gid://gitlab/Ci::Pipeline/${number}`, iid: String(this.pipelines.length + 1) },
      ...{ status, ref, createdAt: now(), project: this, all: [] },
      add(name, status, { kind = "Ci::Build", ...more } = {}) {
        const number = ++lastId;
        pipeline.all.push({
          allowFailure: false,
          retried: false,
          ...more,
          number,
          id: `gid://gitlab/${kind}/${number}`,
          name,
          status,
        });
      },
      jobs: ({ retried, statuses, ...page }) =>
        paged(
          pipeline.all.filter((job) =>
            job.retried === (retried ?? job.retried) && (statuses?.includes(job.status) ?? true)
          ),
        )(page),
      retry() {
        for (const job of pipeline.jobs({ retried: false, statuses: ["FAILED", "CANCELED"] }).nodes) {
          if (!job.id.includes("Ci::Build")) continue;
          job.retried = true;
          pipeline.add(job.name, pipeline.status = "PENDING");
        }
        return pipeline;
      },
    };
    for (const job of jobs) pipeline.add(...job);
    this.pipelines.push(pipeline);
    return pipeline;
  }
}

class LocalMergeRequest {
  state = "opened";
  title = "A change";
  author = user("author");
  targetBranch = "main";
  createdAt = now();
  updatedAt = now();
  diffHeadSha = randomSha();
  mergeStatusEnum = "CAN_BE_MERGED";
  detailedMergeStatus = "MERGEABLE";
  headPipeline = null;
  threads = [];
  events = [];
  approvers = new Set();
  reviewStates = new Map();

  constructor(project, sourceBranch, fields) {
    const number = project.requests.length + 1;
    const webUrl = `${project.webUrl}/-/merge_requests/${number}`;
    Object.assign(this, { number, iid: String(number), webUrl, sourceBranch, sourceProject: project, ...fields });
    Object.assign(this, { targetProjectId: project.number, sourceProjectId: this.sourceProject.number });
  }

  get draft() {
    return this.title.startsWith("Draft: ");
  }
  get headSha() {
    return this.diffHeadSha;
  }
  labels = () => paged(this.events.map(({ label }) => label))();
  resourceLabelEvents = paged(this.events);
  discussions = paged(this.threads);
  resolvedDiscussionsCount = () => this.threads.filter(({ resolved }) => resolved).length;
  approvedBy = () => paged([...this.approvers].map(user))();
  reviewers = () =>
    paged(
      [...this.reviewStates].map(([login, reviewState]) => ({
        ...user(login),
        mergeRequestInteraction: { reviewState },
      })),
    )();

  /** With `path`, it opens a thread. */
  say(login, body, { system = false, path } = {}) {
    const all = [noteBy(login, body, system)];
    const thread = { all, notes: paged(all), path, resolvable: Boolean(path), resolved: false };
    this.threads.push(thread);
    this.updatedAt = now();
    return thread;
  }

  setDraft(draft) {
    if (draft === this.draft) return;
    this.title = draft ? `Draft: ${this.title}` : this.title.slice("Draft: ".length);
    this.say("author", `marked this merge request as **${draft ? "draft" : "ready"}**`, { system: true });
  }

  push(sha = randomSha()) {
    Object.assign(this, { diffHeadSha: sha, headPipeline: null });
    this.say("author", "added 1 commit", { system: true });
  }

  runPipeline(status, jobs) {
    return this.headPipeline = this.sourceProject.runPipeline(status, jobs, `refs/merge-requests/${this.iid}/head`);
  }

  startJob() {
    const pipeline = this.runPipeline("RUNNING", [["test", "RUNNING"]]);
    return (passes, log) =>
      Object.assign(pipeline.all[0], { log, status: pipeline.status = passes ? "SUCCESS" : "FAILED" });
  }

  requestChanges(text, login = "reviewer") {
    if (text) this.say(login, text, { path: "hat.txt" });
    this.approvers.delete(login);
    this.reviewStates.set(login, "REQUESTED_CHANGES");
    this.say(login, "requested changes", { system: true });
  }

  approve(login = "reviewer") {
    this.approvers.add(login);
    if (this.reviewStates.has(login)) this.reviewStates.set(login, "APPROVED");
    this.say(login, "approved this merge request", { system: true });
  }

  label(title) {
    this.events.push({ action: "ADD", createdAt: this.updatedAt = now(), label: { title } });
  }

  merge() {
    Object.assign(this, { state: "merged", mergedAt: now(), detailedMergeStatus: "NOT_OPEN" });
  }
}
