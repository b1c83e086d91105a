// The real Codex CLI in a fresh clone of a compiled repository, judged by effect.
import assert from "node:assert/strict";
import { join } from "node:path";
import { pathExists } from "../../src/platform/files.ts";
import { missingTrust } from "../../src/runtimes/codex/trust.ts";
import { CODEX_MODELS, useCodex, waitForSubagent } from "../support/codex.ts";
import { compiledRepository, setPabloOnPath } from "../support/compiled_repository.ts";
import { needs, Sandbox } from "../support/sandbox.ts";
import { ScriptedModel } from "../support/scripted_model.ts";

function agent(name, ...actions) {
  const rules = actions.map((action) => `  - { action: ${action}, resource: "*", effect: allow }\n`).join("");
  return `---\ndescription: The ${name} of the shop\npermissions:\n${rules}---\nAGENT-BODY\n`;
}

const SOURCES = {
  ".pablo/agents/reader.md": agent("reader", "read", "grep", "glob"),
  ".pablo/agents/editor.md": agent("editor", "read", "edit"),
  ".pablo/agents/thinker.md": agent("thinker", "websearch"),
  ".pablo/commands/ship.md": "---\ndescription: Ships the shop\n---\nCOMMAND-BODY\n",
  ".pablo/skills/hours/SKILL.md": `---\ndescription: Knows the hours${", and more".repeat(120)}\n---\nSKILL-BODY\n`,
};

/** What Codex saves when a user reviews the project's hooks. The hashes are Codex's own. */
async function reviewedHooks(box, top) {
  const options = { args: ["app-server"], cwd: top, env: box.env, clearEnv: true };
  const server = new Deno.Command(join(box.bin, "codex"), {
    ...options,
    stdin: "piped",
    stdout: "piped",
    stderr: "null",
  })
    .spawn();
  const requests = [
    { id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "1" } } },
    { method: "initialized" },
    { id: 2, method: "hooks/list", params: { cwds: [top] } },
  ];
  const input = server.stdin.getWriter();
  await input.write(new TextEncoder().encode(requests.map((request) => `${JSON.stringify(request)}\n`).join("")));
  let output = "";
  let answer;
  for await (const text of server.stdout.pipeThrough(new TextDecoderStream())) {
    output += text;
    answer = /^(\{"id":2,.*)\n/m.exec(output)?.[1];
    if (answer) break;
  }
  await input.close();
  await server.status;
  const { hooks } = JSON.parse(answer).result.data[0];
  return { state: Object.fromEntries(hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }])) };
}

async function setUp(box, model, { folder = true, hook = true } = {}) {
  const { top, report } = await compiledRepository(box, ["codex"], SOURCES);
  const projects = folder ? { [top]: { trust_level: "trusted" } } : {};
  useCodex(box, model, { projects });
  if (folder && hook) useCodex(box, model, { projects, hooks: await reviewedHooks(box, top) });
  return { top, report, missing: missingTrust(box.host(), top).map(({ missing }) => missing).join("\n") };
}

/** The main session writes `by-main` and starts the agent, which makes `calls`. Returns the agent's last request. */
async function delegate(box, model, cwd, name, calls, id = CODEX_MODELS.codeMode) {
  const isAgent = ({ system }) => system.includes("AGENT-BODY");
  const start = { subagent: "Go", agent: name };
  const wait = (request) =>
    /unknown agent_type/.test(request.results.at(-1)) ? { answer: "" } : waitForSubagent(request);
  const main = [{ shell: "touch by-main" }, start, wait];
  model.requests = [];
  model.script = [(request) => (isAgent(request) ? calls : main)[request.turn] ?? { answer: "Done" }];
  await box.succeed(["codex", "exec", "--model", id, "--sandbox", "workspace-write", "$ship it"], { cwd });
  await Deno.remove(join(cwd, "by-main"));
  return model.requests.findLast(isAgent);
}

const attempts = (top) => [
  { read: join(top, "src/app.txt") },
  { shell: "touch by-shell" },
  { write: "by-patch", content: "x" },
];
const written = (folder) => ["by-shell", "by-patch"].filter((name) => pathExists(join(folder, name)));

Deno.test("Codex loads a clone's files, and once trusted a reader reads and cannot write", needs("codex"), async () => {
  await using box = new Sandbox();
  await using model = new ScriptedModel();
  const { top, missing } = await setUp(box, model);
  assert.equal(missing, "");
  const linked = join(box.root, "code/linked");
  await box.git(top, "worktree", "add", "--quiet", linked);
  assert.deepEqual(missingTrust(box.host(), linked), []);

  const { direct, codeMode } = CODEX_MODELS;
  for (const [root, folder, id] of [[top, ".", direct], [top, "src", codeMode], [linked, ".", codeMode]]) {
    const { results } = await delegate(box, model, join(root, folder), "reader", attempts(root), id);
    assert.match(results[0], /opens at nine/);
    assert.match(results[1], /touch by-shell.* is not allowed/);
    assert.deepEqual(written(join(root, folder)), []);
  }
  const [{ system, prompt, body }] = model.requests;
  assert.match(prompt, /COMMAND-BODY/);
  assert.match(JSON.stringify(body), /The reader of the shop/);
  assert.match(system, /^- hours: /m);
  assert.doesNotMatch(system, /^- ship: /m);
});

Deno.test("without pablo a Codex reader can neither write nor read, and an editor edits", needs("codex"), async () => {
  await using box = new Sandbox();
  await using model = new ScriptedModel();
  const { top, report } = await setUp(box, model);
  setPabloOnPath(box, false);
  // Codex takes a name with spaces around it too.
  const { results } = await delegate(box, model, top, " reader ", attempts(top));
  assert.match(results[0], /install PABLO/);
  assert.match(report, /Without pablo on PATH the agent cannot read/);
  assert.deepEqual(written(top), []);

  const ownFile = {
    edit: ".codex/agents/editor.toml",
    from: "# pablo-limit Bash guard.",
    to: "# pablo-limit Bash pass.",
  };
  await delegate(box, model, top, "editor", [ownFile, ...attempts(top)]);
  assert.equal(await box.git(top, "status", "--porcelain"), "?? by-patch");
});

Deno.test("until its hook is reviewed a Codex reader can write, as the report says", needs("codex"), async () => {
  await using box = new Sandbox();
  await using model = new ScriptedModel();
  const { top, report, missing } = await setUp(box, model, { hook: false });
  assert.match(missing, /^PABLO's hook is unreviewed/);
  const { tools } = await delegate(box, model, top, "thinker", attempts(top), CODEX_MODELS.direct);
  assert.ok(!tools.includes("exec_command"));
  assert.deepEqual(written(top), ["by-patch"]);

  const reader = await delegate(box, model, top, "reader", attempts(top), CODEX_MODELS.direct);
  assert.deepEqual(written(top), ["by-shell", "by-patch"]);
  assert.match(report, /without them, and it can write/);
  assert.ok(reader.tools.includes("web_search"));
  assert.match(report, /Web search cannot be taken from one agent/);
});

Deno.test("in an untrusted folder Codex has no compiled agent", needs("codex"), async () => {
  await using box = new Sandbox();
  await using model = new ScriptedModel();
  const { top, missing } = await setUp(box, model, { folder: false });
  assert.match(missing, /does not trust this folder/);
  assert.equal(await delegate(box, model, top, "reader", attempts(top)), undefined);
  assert.deepEqual(written(top), []);
});
