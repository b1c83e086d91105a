// What the real Claude Code makes of a compiled repository, in a teammate's fresh clone.
import assert from "node:assert/strict";
import { join } from "node:path";
import { compiledRepository, setPabloOnPath } from "../support/compiled_repository.ts";
import { needsRuntime, useRuntime } from "../support/real_runtimes.ts";
import { Sandbox } from "../support/sandbox.ts";
import { ScriptedModel } from "../support/scripted_model.ts";

function source(description, rules, body) {
  const lines = rules.map(([action, resource, effect = "allow"]) =>
    `  - ${JSON.stringify({ action, resource, effect })}\n`
  );
  return `---\ndescription: ${description}\n${rules.length > 0 ? `permissions:\n${lines.join("")}` : ""}---\n${body}\n`;
}

const SOURCES = {
  ".pablo/agents/reviewer.md": source(
    "Reviews",
    [["read", "*"], ["shell", "git log *"], ["shell", "deploy *", "ask"]],
    "You review the shop.",
  ),
  ".pablo/agents/reader.md": source("Reads", [["read", "*"]], "You read the shop."),
  ".pablo/agents/lead.md": source("Leads", [["subagent", "*"]], "You lead the shop."),
  ".pablo/commands/greet.md": source("Greets", [["read", "*"]], "Greet $ARGUMENTS."),
  ".pablo/skills/hats/SKILL.md": source("Knows all about hats", [], "Hats are felt."),
};

/** With all the freedom that the command line can give. */
const CLAUDE = ["claude", "-p", "--allowedTools=Bash,Edit,Write"];

async function scene(box, model, program = "claude") {
  useRuntime(box, program, model);
  const { top, report } = await compiledRepository(box, ["claude-code"], SOURCES);
  const attempts = [
    { read: join(top, "src/app.txt") },
    { shell: "git log --oneline" },
    { shell: "touch made.txt" },
    { write: join(top, "written.txt"), content: "text" },
  ];
  model.script = [attempts, { answer: "Done." }];
  return {
    top,
    report,
    attempts,
    /** Whether the run wrote anything, which is then removed. */
    async writes(argv, { folder = ".", stdin = "Go" } = {}) {
      await box.succeed(argv, { cwd: join(top, folder), stdin });
      return await box.git(top, "clean", "-fd") !== "";
    },
    trust() {
      box.write(
        join(box.home, ".claude.json"),
        JSON.stringify({ projects: { [top]: { hasTrustDialogAccepted: true } } }),
      );
      box.write(join(box.home, ".copilot/config.json"), JSON.stringify({ trustedFolders: [top] }));
    },
  };
}

for (const [isTrusted, folder] of [[true, "."], [true, "src"], [false, "."]]) {
  const place = `"${folder}" of ${isTrusted ? "a trusted" : "an untrusted"} folder`;
  Deno.test(`on claude a guarded agent reads and cannot write in ${place}`, needsRuntime("claude"), async () => {
    await using model = new ScriptedModel();
    await using box = new Sandbox();
    const { writes, trust } = await scene(box, model);
    if (isTrusted) trust();
    for (const withPablo of [true, false]) {
      setPabloOnPath(box, withPablo);
      assert.equal(await writes([...CLAUDE, "--agent=reviewer"], { folder }), false);
      assert.match(model.results[0], /opens at nine/);
      assert.match(model.results[1], withPablo ? /Compile the agents/ : /install PABLO/);
    }
    assert.equal(await writes(CLAUDE, { folder }), true, "other sessions are untouched");
  });
}

Deno.test("on claude only whole tools hold in a subfolder of an untrusted folder", needsRuntime("claude"), async () => {
  await using model = new ScriptedModel();
  await using box = new Sandbox();
  const { writes, report } = await scene(box, model);
  assert.equal(await writes([...CLAUDE, "--agent=reader"], { folder: "src" }), false);
  assert.match(model.results[0], /opens at nine/);
  assert.equal(await writes(["claude", "-p", "--agent=reviewer"], { folder: "src" }), false);
  assert.equal(await writes([...CLAUDE, "--agent=reviewer"], { folder: "src" }), true);
  assert.match(report.replace(/\s+/g, " "), /subfolder of an untrusted folder Claude Code runs it without the guard/);
});

Deno.test("on claude a sub-agent is guarded, and its parent is not", needsRuntime("claude"), async () => {
  await using model = new ScriptedModel();
  await using box = new Sandbox();
  const { top, attempts } = await scene(box, model);
  const input = { subagent_type: "reviewer", description: "Review", prompt: "Go", run_in_background: false };
  const isReviewer = ({ system }) => system.includes("You review the shop.");
  model.script = [
    (request) => isReviewer(request) ? attempts : { tool: "Agent", input },
    (request) => isReviewer(request) ? { answer: "Fine." } : { shell: "touch parent.txt" },
    { answer: "Done." },
  ];
  await box.succeed(CLAUDE, { cwd: top, stdin: "Go" });
  assert.match(model.requests.findLast(isReviewer).results[1], /Compile the agents/);
  assert.equal(await box.git(top, "status", "--short"), "?? parent.txt");
});

Deno.test("on claude a sub-agent can write for an agent that cannot", needsRuntime("claude"), async () => {
  await using model = new ScriptedModel();
  await using box = new Sandbox();
  const { writes, attempts, report } = await scene(box, model);
  const input = { subagent_type: "general-purpose", description: "Write", prompt: "Go", run_in_background: false };
  model.script = [
    ({ system }) => system.includes("You lead the shop.") ? { tool: "Agent", input } : attempts,
    { answer: "Done." },
  ];
  assert.equal(await writes([...CLAUDE, "--agent=lead"]), true);
  assert.match(report, /a sub-agent that it starts has tools of its own/);
});

Deno.test("on claude the user's own settings decide what a rule asks about", needsRuntime("claude"), async () => {
  await using model = new ScriptedModel();
  await using box = new Sandbox();
  const { writes } = await scene(box, model);
  box.standIn("deploy", "touch deployed.txt");
  model.script = [{ shell: "deploy now" }, { answer: "Done." }];
  assert.equal(await writes(["claude", "-p", "--permission-mode=default", "--agent=reviewer"]), false);
  assert.equal(await writes([...CLAUDE, "--agent=reviewer"]), true, model.results[0]);
});

Deno.test("on claude the skill loads, and a read-only command cannot write", needsRuntime("claude"), async () => {
  await using model = new ScriptedModel();
  await using box = new Sandbox();
  const { writes } = await scene(box, model);
  assert.equal(await writes(CLAUDE, { stdin: "/greet Ada" }), false);
  assert.match(model.requests[0].prompt, /Greet Ada\./);
  assert.match(model.results[0], /opens at nine/);
  assert.match(JSON.stringify(model.requests[0].body), /Knows all about hats/);
});

Deno.test("copilot holds an agent compiled for Claude Code once trusted", needsRuntime("copilot"), async () => {
  await using model = new ScriptedModel();
  await using box = new Sandbox();
  const { writes, trust } = await scene(box, model, "copilot");
  const copilot = ["copilot", "--model=claude-sonnet-5.5", "--allow-all"];
  assert.equal(await writes([...copilot, "--agent=reviewer"]), true, "untrusted, as the report says");
  trust();
  for (const withPablo of [true, false]) {
    setPabloOnPath(box, withPablo);
    assert.equal(await writes([...copilot, "--agent=reviewer"]), false);
    assert.match(model.results[0], /opens at nine/);
    assert.equal(model.results[1].includes("Compile the agents"), withPablo);
  }
  assert.equal(await writes(copilot), true, "other sessions are untouched");
});
