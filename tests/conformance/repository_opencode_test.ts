// What `pablo compile` writes, read by both real OpenCodes from a fresh clone. They ask for no trust.
import assert from "node:assert/strict";
import { join } from "node:path";
import { compiledRepository } from "../support/compiled_repository.ts";
import { needsRuntime, useRuntime } from "../support/real_runtimes.ts";
import { Sandbox } from "../support/sandbox.ts";
import { ScriptedModel } from "../support/scripted_model.ts";
import { linkGeneratedFiles } from "./analyst_run.ts";

function source(prompt, ...rules) {
  const lines = rules.map(([action, resource, effect]) => `  - ${JSON.stringify({ action, resource, effect })}\n`);
  return `---\ndescription: ${prompt}\n${lines.length > 0 ? `permissions:\n${lines.join("")}` : ""}---\n${prompt}\n`;
}

const READ = ["read", "*", "allow"];
const LOG = ["shell", "git log *", "allow"];
const SOURCES = {
  ".pablo/agents/reviewer.md": source("You review.", READ, LOG, ["shell", "touch asked*", "ask"]),
  ".pablo/agents/reader.md": source("You read.", READ, ["mcp", "notes/list", "allow"]),
  ".pablo/commands/history.md": source("Tell the history of $ARGUMENTS.", READ, LOG),
  ".pablo/skills/hats/SKILL.md": source("All about hats."),
};

const MCP_SERVER = `
for await (const line of (await import("node:readline")).createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const result = {
    "initialize": { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "notes", version: "1" } },
    "tools/list": { tools: ["list", "erase"].map((name) => ({ name, description: name, inputSchema: { type: "object" } })) },
    "tools/call": { content: [{ type: "text", text: "Ran " + params?.name }] },
  }[method];
  const answer = result ? { result } : { error: { code: -32601, message: "No such method" } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
}`;

async function openClone(program, options = {}) {
  const box = new Sandbox();
  const model = new ScriptedModel();
  box.defer(() => model[Symbol.asyncDispose]());
  box.writeConfig(useRuntime(box, program, model));
  const { top, report } = await compiledRepository(box, ["opencode"], SOURCES, { name: "it's a shop", ...options });
  const cwd = join(top, "src");
  const standalone = program === "opencode2" ? ["--standalone"] : [];
  return {
    box,
    model,
    top,
    report,
    reads: [{ read: join(top, "src/app.txt") }, { shell: "git log --oneline" }],
    writes: [{ shell: "touch a" }, { shell: "git log > b" }, { write: join(cwd, "c"), content: "c" }, {
      subagent: "Go",
    }],
    /** From a subfolder. */
    async run(flags, script, env = {}) {
      model.requests = [];
      model.script = [...script, { answer: "Done." }];
      const argv = ["opencode", "run", "--title=t", "--model=local/scripted", ...standalone, ...flags];
      await box.succeed(argv, { cwd, env: { PWD: cwd, ...env }, stdin: "Go" });
      return model.results;
    },
    changes: () => box.git(top, "status", "--short"),
    [Symbol.asyncDispose]: () => box[Symbol.asyncDispose](),
  };
}

for (const program of ["opencode1", "opencode2"]) {
  const test = (name, body) => Deno.test(`on ${program} ${name}`, needsRuntime(program), body);

  test("a guarded agent reads, cannot write, and leaves ask to the prompt, beside PABLO's own plugin", async () => {
    await using clone = await openClone(program, { withPablo: false });
    // This also puts pablo on PATH.
    await linkGeneratedFiles(clone.box, program);

    // With nobody there, OpenCode rejects what it would have asked about.
    const results = await clone.run(["--agent=reviewer"], [clone.reads, { shell: "touch asked" }]);
    assert.match(clone.model.requests[0].system, /You review\./);
    assert.match(results[0], /opens at nine/);
    assert.match(results[1], /Compile the agents/);
    assert.equal(await clone.changes(), "");

    await clone.run(["--agent=reviewer", "--auto"], [clone.writes, { shell: "touch asked" }]);
    assert.equal(await clone.changes(), "?? src/asked");
  });

  test("without pablo a guarded agent only reads, and other sessions are untouched", async () => {
    await using clone = await openClone(program, { withPablo: false });
    const results = await clone.run(["--agent=reviewer", "--auto"], [clone.reads, clone.writes]);
    assert.match(results[0], /opens at nine/);
    assert.match(results[1], /install PABLO/);
    assert.equal(await clone.changes(), "");

    await clone.run([], [{ shell: "touch mine" }]);
    assert.match(JSON.stringify(clone.model.requests[0].body), /All about hats\./);
    assert.equal(await clone.changes(), "?? src/mine");
  });

  test("whole-tool limits need nothing installed, and hold for MCP tools", async () => {
    await using clone = await openClone(program, { withPablo: false });
    const command = [Deno.execPath(), "run", clone.box.write(join(clone.box.root, "notes.js"), MCP_SERVER)];
    const env = { OPENCODE_CONFIG_CONTENT: JSON.stringify({ mcp: { notes: { type: "local", command } } }) };
    const notes = ["notes_list", "notes_erase"].map((tool) => ({ tool, input: {} }));
    const results = await clone.run(["--agent=reader", "--auto"], [clone.reads[0], notes, clone.writes], env);
    assert.match(results[0], /opens at nine/);
    assert.match(results[1], /Ran list/);
    assert.doesNotMatch(results[2], /Ran erase/);
    assert.equal(await clone.changes(), "");
  });

  test("the guard holds for a sub-agent", async () => {
    await using clone = await openClone(program);
    const [tool, key] = program === "opencode1" ? ["task", "subagent_type"] : ["subagent", "agent"];
    const start = { tool, input: { [key]: "reviewer", description: "Review", prompt: "Review" } };
    const isChild = ({ system }) => system.includes("You review.\n");
    await clone.run(["--auto"], [(request) => isChild(request) ? [...clone.reads, ...clone.writes] : start]);
    assert.match(clone.model.requests.findLast(isChild).results[1], /Compile the agents/);
    assert.equal(await clone.changes(), "");
  });
}

Deno.test("on opencode1 a command runs under its own limits", needsRuntime("opencode1"), async () => {
  await using clone = await openClone("opencode1");
  const results = await clone.run(["--command=history", "--", "hats"], [clone.reads, clone.writes]);
  assert.match(clone.model.requests[0].prompt, /Tell the history of hats/);
  assert.match(results[1], /Compile the agents/);
  assert.equal(await clone.changes(), "");
});

Deno.test("on opencode1 with plugins off the shell asks, so --auto can write", needsRuntime("opencode1"), async () => {
  await using clone = await openClone("opencode1");
  await clone.run(["--agent=reviewer", "--pure"], [{ shell: "git log > b" }]);
  assert.equal(await clone.changes(), "");
  await clone.run(["--agent=reviewer", "--pure", "--auto"], [{ shell: "git log > b" }]);
  assert.equal(await clone.changes(), "?? src/b");
  assert.match(clone.report, /with --auto too it can write/);
});
