import { dirname, join } from "node:path";
import { stringify } from "yaml";
import { DAY_MS, MINUTE_MS, timestamp } from "../../src/platform/clock.ts";

const PROJECTS = [["shop", "work"], ["billing", "work"], ["parser", "open-source"], ["blog", "personal"]];
const TITLES = [
  "Round order totals to the cent",
  "Retry failed webhook deliveries",
  "Report the column of a syntax error",
  "Add a feed for each tag",
  "Keep the basket after signing in",
  "Export invoices as CSV",
  "Accept trailing commas in lists",
  "Speed up the product search",
  "Show VAT on credit notes",
];
const OPEN_STATES = ["in-progress", "draft", "waiting-review", "needs-testing", "ci-red", "request-changes", "waiting"];
/** A record that PABLO wrote has these too. */
const UNUSED_FIELDS = {
  summary: null,
  prompt: null,
  state_before_waiting: null,
  startup_script_ran: false,
  agent_launches: [],
  needs_testing_entered_at: null,
  last_handled_signal_at: null,
  last_seen_issue_status: null,
  ci_ignored: false,
  merged: false,
};
const LATER_ANALYSTS = {
  "ci-red": ["ci-analyst"],
  "waiting-review": ["ci-analyst"],
  "request-changes": ["ci-analyst", "pr-feedback"],
  "needs-testing": ["ci-analyst", "pr-feedback"],
};
const MODELS = ["sonnet", "sonnet", "opus", "haiku"];

/**
 * Fills a `~/.pablo` folder with four projects, `tasks` open tasks and exactly `events` analytics events spread over the
 * last `days`. With `runs`, each task has been polled, and has the finished runs and plans that led to its state.
 * The same options give the same data, but for run ids. Repositories and worktrees are not created.
 */
export function seedData(root, { tasks = 0, runs = false, events = 0, days = 28, now = new Date() } = {}) {
  const random = seededRandom();
  for (const [name, type] of PROJECTS) {
    const project = {
      name,
      type,
      repo: { path: join(root, "code", name), primary_branch: "main" },
      issue_tracker: { provider: "github", project_key: name.toUpperCase(), repo: `acme/${name}` },
    };
    write(join(root, "projects", `${name}.yaml`), stringify(project));
  }
  for (let index = 0; index < tasks; index++) {
    const [project] = PROJECTS[index % PROJECTS.length];
    const state = OPEN_STATES[index % OPEN_STATES.length];
    const number = index + 1;
    const pr = state === "in-progress" ? null : 100 + number;
    const title = TITLES[index % TITLES.length];
    const url = `https://github.com/acme/${project}/issues/${number}`;
    const task = {
      project,
      branch: `${project}-${number}`,
      state,
      state_entered_at: timestamp(new Date(now - random() * 2 * DAY_MS)),
      issue: {
        provider: "github",
        key: String(number),
        url,
        title,
        project_key: project.toUpperCase(),
        status: "To Do",
      },
      pr_number: pr,
      cached_tracker_status: "To Do",
      cached_pr_state: pr ? `${state === "draft" ? "📝 draft" : "📖 open"} #${pr}` : "-",
      cached_agent_count: 0,
      cached_agent_activity: "-",
      cached_at: timestamp(now),
      ...UNUSED_FIELDS,
    };
    seedTask(root, runs ? { ...task, ...seedHistory(root, task) } : task);
  }
  const log = [];
  for (let index = 0; log.length < events; index++) {
    const opened = now - (0.15 + 0.85 * random()) * days * DAY_MS;
    log.push(...lifeOfTask(PROJECTS[index % PROJECTS.length][0], index + 1, opened, days * DAY_MS / 100, random));
  }
  seedEvents(root, log.slice(0, events).sort((a, b) => a.ts < b.ts ? -1 : a.ts > b.ts ? 1 : 0));
}

/** Writes a task's runs, and returns what they and the polls would have left in its record. */
function seedHistory(root, { project, branch, state, state_entered_at: at, pr_number: number }) {
  const launches = ["task-analyst", ...LATER_ANALYSTS[state] ?? []].map((agent) => {
    const run = { project, branch, agent, started_at: at, finished_at: at, plan: `# The plan of ${agent}\n` };
    const launch = seedRun(root, run)[agent];
    for (const name of ["claim", "lock", "prompt.txt"]) write(join(root, "agents/runs", launch.run_id, name), "");
    return [agent, { ...launch, ade: "headless", runtime: "claude-code", state }];
  });
  const url = `https://github.com/acme/${project}/pull/${number}`;
  const pr = number && { number, url, state: state === "draft" ? "draft" : "open", draft: state === "draft" };
  const sha = String(number).padStart(40, "a");
  const isRed = state === "ci-red";
  const verdicts = {
    ci: isRed ? "red" : "green",
    failing_checks: isRed ? [{ name: "unit", state: "FAILURE", url: `${url}/checks` }] : [],
    review: state === "request-changes" ? "changes" : "none",
    standing_reviews: [],
    conflicting: false,
  };
  const agents = { total: 0, running: 0, waiting: 0, failed: 0, queued: 0 };
  return {
    agent_launches: Object.fromEntries(launches),
    updated_at: at,
    cached: { tracker_status: "To Do", pr, agents, ...pr && verdicts },
    ...pr && { pr_state: pr.state, head_sha: sha, head_seen_at: at, state_entered_sha: sha },
  };
}

/** Writes a task record. `project` and `branch` are needed. */
export function seedTask(root, fields) {
  const { project, branch } = fields;
  const record = {
    worktree_path: join(root, "worktrees", project, branch),
    task_analyst_ran: true,
    created_at: timestamp(new Date(Date.now() - 30 * DAY_MS)),
    ...fields,
  };
  write(join(root, "state", project, `${branch.replaceAll("/", "__")}.json`), JSON.stringify(record, null, 4));
}

/** Writes the folder of a run that has ended, and returns the entry for its task's `agent_launches`. */
export function seedRun(root, { plan, ...fields }) {
  const run = {
    run_id: crypto.randomUUID().replaceAll("-", "").slice(0, 16),
    worktree: join(root, "worktrees", fields.project, fields.branch),
    status: "succeeded",
    created_at: fields.started_at,
    ...fields,
  };
  const { run_id, status, created_at, finished_at } = run;
  write(join(root, "agents/runs", run_id, "run.json"), JSON.stringify(run, null, 4));
  if (plan) write(join(root, "agents/runs", run_id, "plan.md"), plan);
  return { [run.agent]: { launched_at: created_at, attempts: 1, finished_at, run_id, status, reported: true } };
}

/** Appends events, each with its `ts` and `project`, to their month files. */
export function seedEvents(root, events) {
  const files = Map.groupBy(events, ({ project, ts }) => join(root, "analytics", project, `${ts.slice(0, 7)}.jsonl`));
  for (const [path, lines] of files) {
    write(path, lines.map((line) => `${JSON.stringify(line)}\n`).join(""), { append: true });
  }
}

function lifeOfTask(project, number, opened, longestStepMs, random) {
  const branch = `${project}-${number}`;
  const worktree = `/worktrees/${project}/${branch}`;
  const upTo = (limit) => Math.round(random() * limit);
  const events = [];
  let time = opened;
  let state = "in-progress";
  const add = (type, fields) => events.push({ ts: timestamp(new Date(time)), project, type, branch, ...fields });
  const enter = (to) => {
    time += MINUTE_MS + upTo(longestStepMs);
    add("state_entered", { from: state, to });
    state = to;
  };
  const run = (agent) => {
    const about = { run_id: upTo(2 ** 52).toString(16).padStart(16, "0"), agent, backend: "headless" };
    const started_at = timestamp(new Date(time));
    add("agent_run_started", {
      ...about,
      worktree,
      launched_at: started_at,
      prompt_fingerprint: about.run_id,
      prompt_len: 900,
    });
    const duration_s = 40 + upTo(260);
    time += duration_s * 1000;
    const usage = {
      input: upTo(3e4),
      output: upTo(9e3),
      reasoning: upTo(2e3),
      cache_read: upTo(3e5),
      cache_write: upTo(4e4),
    };
    const tokens_total = Object.values(usage).reduce((total, count) => total + count);
    add("agent_run_finished", {
      ...about,
      started_at,
      finished_at: timestamp(new Date(time)),
      duration_s,
      ...usage,
      tokens_total,
      cost: tokens_total / 1e6,
      models: [MODELS[upTo(MODELS.length - 1)]],
      session_id: `ses_${about.run_id}`,
      harvest: "exact",
      status: "succeeded",
    });
  };

  add("task_opened", {
    initial_state: state,
    issue_provider: "github",
    issue_key: String(number),
    prompt_len: null,
    worktree,
  });
  run("task-analyst");
  enter("draft");
  if (random() < 0.5) {
    enter("ci-red");
    run("ci-analyst");
  }
  enter("waiting-review");
  if (random() < 0.4) {
    enter("request-changes");
    run("pr-feedback");
    enter("draft");
    enter("waiting-review");
  }
  enter("needs-testing");
  time += upTo(longestStepMs);
  add("task_closed", {
    opened_at: events[0].ts,
    closed_at: timestamp(new Date(time)),
    final_state: state,
    merged: random() < 0.9,
    pr_number: 100 + number,
    agent_runs: { "task-analyst": 1 },
    duration_s: Math.round((time - opened) / 1000),
  });
  return events;
}

function seededRandom() {
  let seed = 1;
  return () => (seed = seed * 48_271 % 2_147_483_647) / 2_147_483_647;
}

function write(path, text, options = {}) {
  Deno.mkdirSync(dirname(path), { recursive: true });
  Deno.writeTextFileSync(path, text, options);
}
