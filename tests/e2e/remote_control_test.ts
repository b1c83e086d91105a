import assert from "node:assert/strict";
import { join } from "node:path";
import { findTool } from "../../scripts/testing/tools.ts";
import { pathExists, readText } from "../../src/platform/files.ts";
import { shellQuote } from "../../src/platform/shell_quote.ts";
import { AWKWARD_PROMPT, isAlive, openBench } from "../support/agent_bench.ts";
import { needsRuntime } from "../support/real_runtimes.ts";
import { eventually } from "../support/sandbox.ts";

const CLAUDE = needsRuntime("claude", "script");
const STATE = { hasCompletedOnboarding: true, customApiKeyResponses: { approved: ["dummy-key"] } };

/** The real `claude` behind a wrapper that claims a claude.ai login, and notes each launch's pid and arguments. */
async function openRemoteBench({ login = "claude.ai", before = "", backend } = {}) {
  const bench = await openBench({ backend, program: "claude", config: { claude_code: { remote_control: true } } });
  const { box } = bench;
  const notes = join(box.root, "launches");
  box.standIn(
    "claude",
    `[ "$*" = "auth status" ] && echo >>"$HOME/asked" && exec echo '{"loggedIn":true,"authMethod":"${login}"}'
printf '%s\\0' "$$ $*" >>${shellQuote(notes)}
${before}
exec ${shellQuote(findTool("claude"))} "$@"`,
  );
  const stateFile = box.write(join(box.home, ".claude.json"), JSON.stringify(STATE));
  return { ...bench, stateFile, launches: () => readText(notes).split("\0").slice(0, -1) };
}

Deno.test("a Remote Control session gets the whole prompt, is guarded, and ends with its answer", CLAUDE, async () => {
  await using bench = await openRemoteBench();
  const { model } = bench;
  const pieces = [{ answer: "The pl", cutOff: true }, { answer: "an." }];
  const answer = ({ tools }) => tools.length > 0 ? pieces.shift() : { answer: "A title" };
  model.script = [[{ shell: "git log --format=%s | cat" }, { shell: "touch made" }], answer];
  const task = await bench.start(AWKWARD_PROMPT);
  const { status, plan, denied, run, log } = await bench.finish(task);
  assert.deepEqual(
    [status, plan, denied.map(({ command }) => command)],
    ["succeeded", "The plan.\n", ["touch made"]],
    log,
  );
  const [launch, ...others] = bench.launches();
  assert.ok(launch.includes(`--session-id ${run.handle} --remote-control pablo task-analyst ${task.worktree_path} --`));
  assert.deepEqual([others, isAlive(parseInt(launch))], [[], false]);
  const { prompt, results, system } = model.requests.find((request) => request.results.length > 0);
  assert.ok(prompt.includes(AWKWARD_PROMPT) && !prompt.includes("# Shop"), prompt);
  assert.match(system, /task analyst.*at most 30 turns/s);
  assert.match(results[0], /Start/);
  assert.ok(!pathExists(join(task.worktree_path, "made")));
  assert.ok(run.usage.input >= 200 && run.cost > 0, JSON.stringify(run));
  assert.match(log, /> Bash git log.*The pl\nan\.\ntask-analyst succeeded/s);
});

Deno.test("an error from the model ends a Remote Control session as a failure", CLAUDE, async () => {
  await using bench = await openRemoteBench();
  bench.model.script = [{ httpError: 429 }];
  const { status, plan, error } = await bench.finish(await bench.start());
  assert.deepEqual([status, plan, bench.launches().length], ["failed", null, 1]);
  assert.match(error, /rate_limit.*429/);
});

Deno.test("agent:stop reaches the session inside script", CLAUDE, async () => {
  await using bench = await openRemoteBench();
  bench.model.script = [{ hang: true }];
  const task = await bench.start();
  await eventually("the model to be asked", () => bench.model.requests.some(({ tools }) => tools.length > 0));
  assert.equal(await bench.box.pabloOk(["agent:stop", "--yes", task.branch]), `${task.branch}: task-analyst stopped`);
  assert.equal(bench.launches().length, 1);
  await eventually("the session to end", () => !isAlive(parseInt(bench.launches()[0])));
});

Deno.test("the login is asked for again only when it may have changed", CLAUDE, async () => {
  await using bench = await openRemoteBench();
  const { box, model, stateFile } = bench;
  let tasks = 0;
  const timesAsked = async () => {
    await bench.finish(await bench.start(`Task ${++tasks}`));
    return readText(join(box.home, "asked")).length;
  };
  assert.deepEqual([await timesAsked(), await timesAsked()], [1, 1]);
  assert.deepEqual(bench.launches().map((launch) => launch.includes("--remote-control")), [true, true]);

  box.write(stateFile, JSON.stringify({ ...STATE, oauthAccount: { accountUuid: "another" } }));
  assert.equal(await timesAsked(), 2);
  box.env.CLAUDE_CODE_USE_BEDROCK = "0";
  model.script = [{ httpError: 429 }];
  assert.equal(await timesAsked(), 3);
  assert.equal(await timesAsked(), 4, "after a failure");
});

const WITHOUT = {
  "without a claude.ai login": [{ login: "api_key" }, /it needs a claude.ai login/],
  "when the state file is damaged": [{ state: '{"cut', before: 'echo {} >"$HOME/.claude.json"' }, /cannot be parsed/],
  "when the session is refused before it starts": [
    { before: '[ "$1" = -p ] || { echo "Remote Control is disabled"; exit 1; }' },
    /did not start.*Remote Control is disabled/,
  ],
  "in an Orca terminal": [{ backend: "orca" }, /^The plan/],
};

for (const [situation, [options, logged]] of Object.entries(WITHOUT)) {
  Deno.test(`${situation}, the run uses claude -p, once`, CLAUDE, async () => {
    await using bench = await openRemoteBench(options);
    if (options.state) bench.box.write(bench.stateFile, options.state);
    const { status, log } = await bench.finish(await bench.start());
    assert.deepEqual([status, bench.model.requests.length], ["succeeded", 1], log);
    assert.match(bench.launches().at(-1), /^\d+ -p /);
    assert.match(log, logged);
  });
}
