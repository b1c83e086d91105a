import { isFinished, PASSED } from "./pull_request.ts";
import { zip } from "./zip.ts";

/** Below `/repos/owner/name/`. A handler returns a Response, a value to send as JSON, or undefined for a 404. */
const ROUTES = {
  "GET pulls/:id": ({ repository, id }) => diffOf(repository, repository.pullRequest(id)),
  "GET check-runs/:id/annotations": () => [],
  "GET actions/workflows": ({ repository }) => ({ workflows: repository.runs.map(workflowJson) }),
  "GET actions/workflows/:id": ({ run }) => run && workflowJson(run),
  "GET actions/runs": ({ repository, search }) => ({
    workflow_runs: repository.runs.filter(({ branch }) => (search.get("branch") ?? branch) === branch)
      .map((run) => runJson(repository, run)).reverse(),
  }),
  "GET actions/runs/:id": ({ repository, run }) => run && runJson(repository, run),
  "GET actions/runs/:id/artifacts": () => ({ artifacts: [] }),
  "GET actions/runs/:id/jobs": ({ repository, run }) =>
    run && { jobs: repository.jobsOf(run).map((job) => jobJson(repository, job)) },
  "GET actions/runs/:id/logs": ({ repository, run }) =>
    run && new Response(zip(repository.jobsOf(run).map((job) => [`${job.name}/1_Run.txt`, logOf(job)]))),
  "GET actions/jobs/:id": ({ repository, job }) => job && jobJson(repository, job),
  // GitHub redirects to a signed address. A job whose log is null has lost it to age.
  "GET actions/jobs/:id/logs": ({ repository, job }) => {
    if (job?.log === null) return Response.json({ message: "Gone" }, { status: 410 });
    return job && isFinished(job) ? Response.redirect(`https://${repository.host}/signed/${job.id}`) : undefined;
  },
  "GET issues/:id": ({ repository, id }) => {
    const issue = repository.issues.find(({ number }) => number === id);
    return issue && { user: { login: issue.author } };
  },
  "GET collaborators/:login/permission": ({ repository, login }) => ({
    permission: repository.outsiders.includes(decodeURIComponent(login)) ? "read" : "write",
  }),
  "POST pulls": ({ repository, body }) => {
    const { head, ...options } = JSON.parse(body);
    const { number } = repository.openPullRequest(head, options);
    repository.github.writes.push({ action: "create", repository: repository.slug, number });
    return { number };
  },
  "POST pulls/:id/requested_reviewers": ({ repository, id, body }) =>
    requestReviewers(repository.pullRequest(id), JSON.parse(body).reviewers),
  "POST actions/runs/:id/rerun": ({ repository, run }) => run && rerun(repository, run, "rerun"),
  "POST actions/runs/:id/rerun-failed-jobs": ({ repository, run }) =>
    run && rerun(repository, run, "rerun-failed-jobs"),
};

export async function answerRest(github, { host, method, path, body }, search) {
  if (path === "/") return Response.json({}, { headers: { "x-oauth-scopes": "repo, read:org, workflow" } });
  if (path === "/user" && method === "GET") return Response.json({ login: github.viewer });
  if (path === "/meta") return Response.json({ installed_version: "3.17.0" });
  const [, slug = "", rest = ""] = path.match(/^\/repos\/([^/]+\/[^/]+)\/(.*)$/) ?? [];
  const id = Number(path.match(/\/(\d+)(\/[a-z_-]+)?$/)?.[1]);
  const job = github.repositories.flatMap(({ checks }) => checks).find((check) => check.run && check.id === id);
  if (path.startsWith("/signed/")) return new Response(logOf(job));

  const login = rest.match(/^collaborators\/([^/]+)/)?.[1];
  const handler = ROUTES[`${method} ${login ? rest.replace(`/${login}`, "/:login") : rest.replace(/\d+/, ":id")}`];
  if (!handler && method === "GET") github.unexpected.push(`GET ${path}`);
  else if (!handler) github.writes.push({ action: `${method} ${path}`, repository: slug, number: null });
  const repository = github.findRepository(host, slug);
  const run = repository?.runs.find((one) => one.id === id);
  const answer = repository && await handler?.({ repository, id, login, run, job, search, body });
  if (answer === undefined) return Response.json({ message: "Not Found" }, { status: 404 });
  return answer instanceof Response ? answer : Response.json(answer);
}

async function diffOf({ github, remote }, pull) {
  if (!pull) return undefined;
  return new Response(remote ? `${await github.box.git(remote, "diff", `${pull.base}...${pull.headSha}`)}\n` : "");
}

function logOf({ log, createdAt }) {
  return `\uFEFF${(log ?? "").replace(/^/gm, `${createdAt.replace("Z", ".0000000Z")} `)}\n`;
}

function requestReviewers(pull, logins) {
  const { github, repository, number } = pull;
  github.writes.push({ action: "request-review", repository: repository.slug, number });
  if (logins.some((login) => login === pull.author || repository.outsiders.includes(login))) {
    return Response.json({ message: "Reviews may only be requested from collaborators." }, { status: 422 });
  }
  pull.requested = [...new Set([...pull.requested, ...logins])];
  return Response.json({ number }, { status: 201 });
}

function rerun(repository, run, action) {
  const { github } = repository;
  github.writes.push({ action, repository: repository.slug, number: run.id });
  const jobs = repository.jobsOf(run);
  if (!jobs.every(isFinished)) return Response.json({ message: "This workflow is already running" }, { status: 403 });
  if (jobs.length === 0 && action !== "rerun") return Response.json({ message: "No failed jobs" }, { status: 403 });
  run.state = jobs.length === 0 ? "QUEUED" : null;
  for (const job of jobs.filter(({ state }) => action === "rerun" || !PASSED.includes(state))) {
    repository.checks.push({ ...job, id: github.nextId(), state: "QUEUED", log: "", createdAt: github.time() });
  }
  return Response.json({}, { status: 201 });
}

function progressOf(jobs) {
  if (!jobs.every(isFinished)) return { status: "in_progress", conclusion: null };
  const state = jobs.find((job) => !PASSED.includes(job.state))?.state ?? "SUCCESS";
  return { status: "completed", conclusion: state.toLowerCase() };
}

/** A workflow goes by the id of its run. */
function workflowJson({ id, workflow }) {
  return { id, name: workflow, path: `.github/workflows/${workflow.toLowerCase()}.yml`, state: "active" };
}

function runJson(repository, run) {
  const { id, workflow, event, branch, sha, createdAt } = run;
  const api = repository.host === "github.com" ? "api.github.com" : `${repository.host}/api/v3`;
  return {
    ...{ id, event, name: workflow, display_title: workflow, workflow_id: id, run_attempt: 1 },
    ...{ head_branch: branch, head_sha: sha, created_at: createdAt, updated_at: createdAt, run_started_at: createdAt },
    ...progressOf([{ state: repository.stateOf(run) }]),
    html_url: `${repository.url}/actions/runs/${id}`,
    jobs_url: `https://${api}/repos/${repository.slug}/actions/runs/${id}/jobs`,
  };
}

function jobJson(repository, job) {
  const { id, name, run, createdAt } = job;
  return {
    ...{ id, name, run_id: run.id, started_at: createdAt, completed_at: createdAt, ...progressOf([job]) },
    html_url: `${repository.url}/actions/runs/${run.id}/job/${id}`,
    steps: [{ name: "Run", number: 1, ...progressOf([job]) }],
  };
}
