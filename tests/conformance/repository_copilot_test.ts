// What the real Copilot CLI makes of `pablo compile`'s files, in a teammate's fresh clone.
import assert from "node:assert/strict";
import { join } from "node:path";
import { rulesOf } from "../runtimes/sources.ts";
import { compiledRepository } from "../support/compiled_repository.ts";
import { needsRuntime, useRuntime } from "../support/real_runtimes.ts";
import { Sandbox } from "../support/sandbox.ts";
import { ScriptedModel } from "../support/scripted_model.ts";

function agent(...lines) {
  return `---\ndescription: Reviews.\npermissions: ${JSON.stringify(rulesOf(...lines))}\n---\n\nYou review the shop.\n`;
}

const SOURCES = {
  ".pablo/agents/reader.md": agent("allow read", "allow grep", "allow glob"),
  ".pablo/agents/reviewer.md": agent("allow read", "allow shell git log *", "ask shell touch asked*"),
  ".pablo/agents/writer.md": agent("allow read", "allow edit", "allow shell git log *"),
  ".pablo/agents/lead.md": agent("allow subagent"),
  ".pablo/agents/idle.md": agent(),
  ".pablo/commands/ship.md": "---\ndescription: Ships it.\n---\n\nShip $ARGUMENTS.\n",
  ".pablo/skills/hats/SKILL.md": "---\ndescription: Knows hats.\n---\n\nA fedora has a brim.\n",
};

/** Runs the body in a clone. `play` makes the calls as an agent and gives their results. */
function inClone(name, { isTrusted, withPablo }, body) {
  Deno.test(`on copilot ${name}`, needsRuntime("copilot"), async () => {
    await using model = new ScriptedModel();
    await using box = new Sandbox();
    useRuntime(box, "copilot", model);
    const { top, report } = await compiledRepository(box, ["copilot"], SOURCES, { withPablo });
    box.write(join(box.home, ".copilot/config.json"), JSON.stringify({ trustedFolders: isTrusted ? [top] : [] }));
    const copilot = (...args) => box.succeed(["copilot", "--no-auto-update", ...args], { cwd: join(top, "src") });
    const play = async (agent, calls, flags = ["--allow-all"]) => {
      model.script = [calls, { answer: "Done." }];
      await copilot("--model=claude-sonnet-5.5", ...agent ? [`--agent=${agent}`] : [], ...flags, "--prompt=Go");
      return model.results;
    };
    const read = { read: join(top, "src/app.txt") };
    const writes = [{ shell: "touch by-shell" }, { write: join(top, "by-tool"), content: "text" }];
    const changes = () => box.git(top, "status", "--short");
    await body({ model, top, report, copilot, play, read, writes, changes });
  });
}

inClone("a tool list holds with no trust and no pablo", { isTrusted: false, withPablo: false }, async (clone) => {
  const { model, copilot, play, read, writes, changes } = clone;
  const [seen, , , skill] = await play("reader", [read, ...writes, { tool: "skill", input: { skill: "hats" } }]);
  assert.match(model.requests[0].system, /You review the shop/);
  assert.match(seen, /opens at nine/);
  assert.match(skill, /loaded successfully/);
  assert.doesNotMatch((await play("idle", [read, ...writes]))[0], /opens at nine/);
  assert.equal(await changes(), "");
  assert.match(await copilot("skill", "list"), /ship.*Ships it/s);
});

inClone("the guard holds an agent to its patterns", { isTrusted: true, withPablo: true }, async (clone) => {
  const { play, read, writes, changes } = clone;
  const [seen, log, asked] = await play("reviewer", [read, { shell: "git log" }, { shell: "touch asked" }, ...writes]);
  assert.match(seen, /opens at nine/);
  assert.match(log, /Compile the agents/);
  assert.match(asked, /unable to ask user/);
  assert.equal(await changes(), "");
});

inClone("a guarded editor obeys the user's denies", { isTrusted: true, withPablo: true }, async (clone) => {
  const { top, play, writes, changes } = clone;
  await play("writer", writes, ["--deny-tool=write"]);
  assert.equal(await changes(), "");
  await play("writer", [...writes, { write: join(top, ".github/agents/free.agent.md"), content: "text" }]);
  assert.equal(await changes(), "?? by-tool");
});

inClone("without pablo an agent only reads", { isTrusted: true, withPablo: false }, async (clone) => {
  const { play, read, writes, changes } = clone;
  const [seen, refused] = await play("reviewer", [read, ...writes]);
  assert.match(seen, /opens at nine/);
  assert.match(refused, /install PABLO/);
  assert.equal(await changes(), "");
  await play(null, writes);
  assert.equal(await changes(), "?? by-tool\n?? src/by-shell", "other sessions are untouched");
});

inClone("the gaps that the report names are real", { isTrusted: false, withPablo: true }, async (clone) => {
  const { top, report, play, writes, changes } = clone;
  assert.match(report, /in an untrusted folder Copilot runs it without the guard, and it can write/);
  await play("reviewer", writes, []);
  assert.equal(await changes(), "", "Copilot's own prompt still stands");
  await play("reviewer", writes);
  assert.equal(await changes(), "?? src/by-shell");

  assert.match(report, /a sub-agent that it starts has its own tools and not these limits, and can write/);
  const write = { write: join(top, "by-sub-agent"), content: "text" };
  await play("lead", ({ system }) => system.includes("You review the shop") ? { subagent: "Write" } : write);
  assert.match(await changes(), /by-sub-agent/);
});
