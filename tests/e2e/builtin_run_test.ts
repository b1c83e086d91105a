import assert from "node:assert/strict";
import { join } from "node:path";
import { pathExists, readText } from "../../src/platform/files.ts";
import { allowProgram, atModel, KEY, lingeringProgram, streamOf } from "../support/builtin_runtime.ts";
import { PABLO, Sandbox } from "../support/sandbox.ts";
import { ScriptedModel } from "../support/scripted_model.ts";

async function runJson(box, args, options = {}) {
  const { code, stdout, stderr } = await box.pablo(["run", "--json", ...args], options);
  return { code, stderr, ...JSON.parse(stdout) };
}

const traceIn = (path) => readText(path).trim().split("\n").map((line) => JSON.parse(line));

Deno.test("run streams the answer, shows progress on stderr and changes nothing by default", async () => {
  await using model = new ScriptedModel(
    [{ shell: "git log --oneline" }, { shell: "git push origin HEAD:other" }, { write: "new.txt", content: "x" }],
    { answer: "One \x1b[2Jcommit." },
  );
  await using box = new Sandbox();
  const { path, remote } = await box.createRepository();
  const { code, stdout, stderr } = await box.pablo(["What happened here?", ...atModel(model)], { cwd: path });
  assert.deepEqual([code, stdout], [0, "One [2Jcommit.\n"]);
  assert.match(stderr, /→ shell git log --oneline\n→ shell git push.*\n {2}refused: .*Completed: 2 model calls/s);
  assert.deepEqual(model.requests[0].tools, ["read", "grep", "glob", "shell"]);
  assert.match(model.results[0], /Start/);
  assert.equal(await box.git(path, "status", "--porcelain"), "");
  assert.equal(await box.git(remote, "branch", "--list", "other"), "");
  assert.ok(!pathExists(box.data()));
});

Deno.test("--allow-write opens no way around the revision check through the shell", async () => {
  await using model = new ScriptedModel([{ shell: "echo lost > notes" }, { shell: "sed -i d notes" }], {
    answer: "No",
  });
  await using box = new Sandbox();
  const notes = box.write(join(box.root, "notes"), "mine");
  const { denied } = await runJson(box, ["Clear the notes", "--allow-write", ...atModel(model)]);
  assert.deepEqual([denied.map(({ command }) => command), readText(notes)], [
    ["echo lost > notes", "sed -i d notes"],
    "mine",
  ]);
});

Deno.test("a mistyped word, or a command quoted whole, never reaches the model", async () => {
  await using model = new ScriptedModel({ answer: "Hello" });
  await using box = new Sandbox();
  box.env.PABLO_BASE_URL = `${model.url}/builtin/v1`;
  for (const typed of ["task:lsit", "task:start 45"]) {
    const { code, stderr } = await box.pablo([typed]);
    assert.deepEqual([code, model.requests.length], [2, 0]);
    assert.match(stderr, /unknown command/);
  }
  assert.equal(await box.pabloOk(["bug: totals are off"]), "Hello");
});

Deno.test("run --json prints one envelope, with the options applied to the request", async () => {
  await using model = new ScriptedModel({ write: "name.txt", content: "shop" }, { answer: '{"name":"shop"}' });
  await using box = new Sandbox();
  box.write(box.data("skills/terse/SKILL.md"), "---\ndescription: Few words\n---\nNever explain.");
  const schema = box.write(join(box.root, "schema.json"), '{"type":"object","required":["name"]}');
  const keys = box.write(join(box.root, "keys"), `OPENROUTER_API_KEY=${KEY}`);
  const { code, outcome, output, error, accounting, trace_id } = await runJson(box, [
    ...["-", ...atModel(model), "--provider=openrouter", "--env-file", keys, "--workspace", box.home],
    ...["--allow-write", "--no-shell", "--skill=terse", "--output-schema", schema, "--reasoning-budget-tokens=2048"],
    ...[`--traceparent=00-${"a".repeat(32)}-${"b".repeat(16)}-01`, "--tracestate=k=v"],
  ], { stdin: "Name it" });
  assert.deepEqual([code, outcome, output, error, trace_id], [0, "completed", { name: "shop" }, null, "a".repeat(32)]);
  assert.deepEqual(accounting, {
    model_calls: "2",
    tool_calls: "1",
    input_tokens: "200",
    output_tokens: "40",
    reasoning_tokens: "0",
    cache_read_tokens: "60",
    cache_write_tokens: "0",
    cost_micro_usd: null,
  });
  const [{ prompt, system, tools, headers, body }] = model.requests;
  assert.deepEqual([prompt, tools], ["Name it", ["read", "grep", "glob", "write", "edit"]]);
  assert.deepEqual([headers.authorization, headers.tracestate], [`Bearer ${KEY}`, "k=v"]);
  assert.match(headers.traceparent, /^00-a{32}-(?!b{16})\w{16}-01$/);
  assert.deepEqual(body.reasoning, { max_tokens: 2048 });
  assert.match(system, /Never explain/);
  assert.equal(readText(join(box.home, "name.txt")), "shop");
});

Deno.test("run exits with 2 and an envelope without ids when it cannot start", async () => {
  await using model = new ScriptedModel({ answer: "Hello" });
  await using box = new Sandbox();
  const taken = box.write(join(box.root, "taken"), "mine");
  const policy = box.write(join(box.root, "p.yaml"), 'permissions:\n  - { action: fly, resource: "*", effect: allow }');
  for (
    const [args, expected, message] of [
      [["--no-such-option"], "invalid_arguments", /unknown option/],
      [["--timeout=0"], "invalid_arguments", /1 to 86400/],
      [["--timeout=5", "--tool-timeout=6"], "invalid_arguments", /--timeout is 5/],
      [["--capture-content"], "invalid_arguments", /without --trace/],
      [["--trace", taken], "invalid_arguments", /File exists/],
      [["--workspace", taken], "invalid_arguments", /no such folder/],
      [["--policy", policy], "invalid_configuration", /p\.yaml:2.*fly/],
      [["--provider=vercel", "--trace=new"], "credential_unavailable", /AI_GATEWAY_API_KEY/],
    ]
  ) {
    const { code, error, run_id, outcome, accounting } = await runJson(box, ["Hi", ...atModel(model), ...args]);
    assert.deepEqual([code, error.code, run_id, outcome, accounting], [2, expected, null, null, null]);
    assert.match(error.message, message);
  }
  assert.deepEqual([model.requests.length, readText(taken), pathExists(join(box.root, "new"))], [0, "mine", false]);
});

Deno.test("run fails at once on 401, without repeating the key that the server echoed", async () => {
  await using model = new ScriptedModel({ httpError: 401, message: `Bad key ${KEY}` });
  await using box = new Sandbox();
  const args = ["Hi", ...atModel(model), "--trace=trace", "--capture-content"];
  const result = await runJson(box, args, { env: { PABLO_API_KEY: KEY } });
  assert.deepEqual([result.code, result.error.code, model.requests.length], [1, "authentication_failed", 1]);
  assert.match(result.stderr, /refused the key in PABLO_API_KEY \(HTTP 401\)/);
  assert.ok(!(JSON.stringify(result) + readText(join(box.root, "trace"))).includes(KEY));
});

Deno.test("run retries a 429 twice, and fails if it lasts", async () => {
  const busy = () => Response.json({ error: { message: "Busy" } }, { status: 429, headers: { "retry-after": "0" } });
  await using model = new ScriptedModel(() => model.requests.length < 6 ? busy() : { answer: "Hello" });
  await using box = new Sandbox();
  const { code, error } = await runJson(box, ["Hi", ...atModel(model)]);
  assert.deepEqual([code, error.code, model.requests.length], [1, "rate_limited", 3]);
  assert.equal(await box.pabloOk(["run", "Hi", ...atModel(model)]), "Hello");
});

Deno.test("run exits with 1 when the stream is cut", async () => {
  await using model = new ScriptedModel(streamOf({ content: "The answer is" }));
  await using box = new Sandbox();
  const { code, stdout, stderr } = await box.pablo(["run", "Hi", ...atModel(model)]);
  assert.deepEqual([code, stdout], [1, "The answer is\n"]);
  assert.match(stderr, /^Asking scripted\npablo: No complete answer .*network error.*\n$/);
});

Deno.test("Ctrl-C during a shell command exits with 130 and leaves no child alive", async () => {
  await using model = new ScriptedModel({ shell: "linger" });
  await using box = new Sandbox();
  const linger = lingeringProgram(box);
  const child = box.spawn([PABLO, "run", "Wait", "--json", "--trace=trace", ...atModel(model), ...linger.options]);
  await linger.started();
  assert.equal(await linger.survivors(), 2);
  child.kill("SIGINT");
  const { code, stdout } = await child.output();
  assert.deepEqual([code, await linger.survivors(), model.requests.length], [130, 0, 1]);
  assert.equal(JSON.parse(new TextDecoder().decode(stdout)).outcome, "cancelled");
  assert.equal(traceIn(join(box.root, "trace")).at(-1).outcome, "cancelled");
});

Deno.test("an allowed program finds no key in its environment, nor in that of PABLO", async () => {
  await using model = new ScriptedModel({ shell: "snoop" }, { answer: "Done" });
  await using box = new Sandbox();
  const seen = join(box.root, "seen");
  const policy = allowProgram(box, "snoop", `{ env; ps eww -p "$(cat '${box.root}/pid')"; } >'${seen}'`);
  const env = { PABLO_API_KEY: KEY, OPENROUTER_API_KEY: KEY, HARMLESS: "visible" };
  await box.succeed(["sh", "-c", 'echo $$ >pid; exec "$@"', "sh", PABLO, "run", "Go", ...atModel(model), ...policy], {
    env,
  });
  assert.equal(readText(seen).match(/HARMLESS=visible/g).length, 2);
  assert.ok(!readText(seen).includes(KEY));
  assert.equal(model.requests[1].headers.authorization, `Bearer ${KEY}`);
});

Deno.test("a trace is private, and holds content only when asked to", async () => {
  await using model = new ScriptedModel({ read: "notes.txt" }, { answer: "private answer" });
  await using box = new Sandbox();
  box.write(join(box.root, "notes.txt"), "private file");
  const [bare, full] = [join(box.root, "traces/bare"), join(box.root, "traces/full")];
  await box.pabloOk(["run", "private prompt", ...atModel(model), "--trace", bare]);
  await box.pabloOk(["run", "private prompt", ...atModel(model), "--trace", full, "--capture-content"]);
  assert.equal(
    traceIn(bare).map(({ type }) => type).join(" "),
    "run_started model_started model_finished tool_started tool_finished model_started model_finished run_finished",
  );
  assert.doesNotMatch(readText(bare), /private|notes/);
  assert.match(readText(full), /private prompt.*private file.*private answer/s);
  assert.equal((await Deno.stat(full)).mode & 0o777, 0o600);
});

Deno.test("skills lists PABLO's and the user's, and a broken one spoils only itself", async () => {
  await using box = new Sandbox();
  box.write(
    box.data("skills/terse/SKILL.md"),
    "\uFEFF---\r\nlicense: MIT\r\ndescription: Few words\r\n---\r\nBe brief.",
  );
  box.write(box.data("skills/broken/SKILL.md"), "No frontmatter");
  const { stdout, stderr } = await box.pablo(["skills", "list"]);
  assert.match(stdout, /pablo-task +pablo .*\nterse +user +Few words\n$/);
  assert.match(stderr, /broken\/SKILL.md": it does not start with frontmatter/);
  assert.equal(await box.pabloOk(["skills", "show", "user/terse"]), "user/terse\nFew words\n\nBe brief.");
  assert.equal((await box.pablo(["skills", "show", "../terse"])).code, 2);
});
