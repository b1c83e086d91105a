import assert from "node:assert/strict";
import { join } from "node:path";
import { findTool } from "../../../scripts/testing/tools.ts";
import { answerHook } from "../../../src/guard/answer_hook.ts";
import { ACTIONS, EFFECTS } from "../../../src/policy/rule.ts";
import { NO_OBJECTION } from "../../../src/runtimes/codex/hook.ts";
import { layout } from "../../../src/runtimes/codex/layout.ts";
import { needs, Sandbox } from "../../support/sandbox.ts";
import { install, payloadOf, refusalOf } from "../native/codex.ts";
import { rulesOf } from "../sources.ts";
import { source } from "./sources.ts";

const bash = (command) => ["Bash", { command }];
const patch = (path) => ["apply_patch", { command: `*** Begin Patch\n*** Add File: ${path}\n+x\n*** End Patch` }];

/** For each action that Codex can be held to: a pattern, a call inside it, and a call outside it. */
const CALLS = {
  read: ["src/*", bash("cat src/a"), bash("cat b")],
  grep: ["src/*", bash("rg x src/a"), bash("rg x b")],
  glob: ["src/*", bash("ls src/a"), bash("ls b")],
  edit: ["src/*", patch("src/a"), patch("b")],
  shell: ["git log *", bash("git log"), bash("git status")],
  subagent: ["helper", ["spawn_agent", { agent_type: "helper" }], ["collaborationspawn_agent", {}]],
  mcp: ["my-db/get-*", ["mcp__my_db__get_row", {}], ["mcp__my_db__drop", {}]],
};

/** Compiles an agent, and returns whether Codex would run a call of its. The guard runs in this process. */
function compiled(box, rules) {
  const command = install(layout, box.root, [source({ rules })]);
  box.standIn("pablo", "exit 1");
  return async ([tool, input]) => {
    const payload = payloadOf(box.root, "reviewer", tool, input);
    const refusal = await refusalOf(box, command, payload);
    if (!refusal?.includes("gave no verdict")) return refusal === null;
    const args = ["codex", "reviewer", "--repository"];
    const answer = await answerHook(box.host(), args, () => Promise.resolve(JSON.stringify(payload)));
    return answer === JSON.stringify(NO_OBJECTION);
  };
}

Deno.test("no action, under any pair of effects, grants more than the rules", async () => {
  await using box = new Sandbox();
  for (const action of ACTIONS) {
    const [pattern = "x"] = CALLS[action] ?? [];
    for (const [base, exception] of EFFECTS.flatMap((one) => EFFECTS.map((other) => [one, other]))) {
      const rules = rulesOf(`${base} ${action}`, `${exception} ${action} ${pattern}`);
      for (const rule of rules) assert.ok(layout.explain(rule, rules));
      const runs = compiled(box, rules);
      const isOpen = base !== "deny" && exception !== "deny";
      for (const [other, [, inside, outside]] of Object.entries(CALLS)) {
        const what = `${other} under ${action} ${base}, ${exception}`;
        if (other === action) {
          const isLost = !isOpen && (action === "grep" || action === "glob");
          const expected = [exception, base].map((effect) => effect !== "deny" && !isLost);
          assert.deepEqual([await runs(inside), await runs(outside)], expected, what);
        } else if (!(action === "shell" && base !== "deny" && inside[0] === "Bash")) {
          assert.equal(await runs(inside), false, what);
        }
      }
    }
  }
});

Deno.test("the commands that stand for the reading tools run nothing else", async () => {
  await using box = new Sandbox();
  const reading = rulesOf("allow read", "allow grep", "allow glob");
  const others = ["touch a", "cat a; touch b", "cat $(touch a)", 'eval "touch a"', "rg --pre sh x", "sed -n '1e id' a"];
  const writes = ["cat a > b", "sed -n -i p a", "sed -n 'w b' a", "find . -delete", "find . -exec touch a ;"];
  const reader = compiled(box, reading);
  for (const command of ["sed -n '1,9p' a", "rg --files | head", "nl -ba a | sed -n 1p", "pwd && ls -la"]) {
    assert.equal(await reader(bash(command)), true, command);
  }
  for (const command of [...others, ...writes]) assert.equal(await reader(bash(command)), false, command);

  const editor = compiled(box, [...reading, ...rulesOf("ask edit")]);
  for (const command of others) assert.equal(await editor(bash(command)), false, command);
  assert.equal(await editor(patch("a")), true);
  assert.equal(await editor(patch(".pablo/compiled/codex/reviewer.json")), false);
});

function hookOf(box, ...lines) {
  const command = install(layout, box.root, [source({ rules: rulesOf(...lines) }), source({ name: "free" })]);
  return (agent, [tool, input], options?) => refusalOf(box, command, payloadOf(box.root, agent, tool, input), options);
}

Deno.test("whole tools need no pablo, and other agents are untouched", async () => {
  await using box = new Sandbox();
  const refusal = hookOf(box, "allow read", "ask shell");
  assert.equal(await refusal("reviewer", bash("make")), null);
  assert.match(await refusal("reviewer", patch("a")), /apply_patch is not available to reviewer/);
  assert.match(await refusal("reviewer", ["new_tool", {}]), /not available/);
  for (const other of [null, "free", "worker", "reviewer-2"]) assert.equal(await refusal(other, patch("a")), null);
  assert.equal(await hookOf(box, "allow read", "ask edit")("reviewer", patch("a")), null);
});

Deno.test("a tool's input cannot pose as another agent or tool", async () => {
  await using box = new Sandbox();
  const refusal = hookOf(box, "allow read");
  assert.equal(await refusal(null, ["spawn_agent", { agent_type: "reviewer" }]), null);
  const posing = { agent_type: "free", tool_name: "view_image", tool_input: "x".repeat(500_000) };
  assert.match(await refusal("reviewer", ["mcp__a__b", posing]), /mcp__a__b is not available to reviewer/);
});

Deno.test("every failure of the guard is a refusal", async () => {
  await using box = new Sandbox();
  const refusal = hookOf(box, "allow read");
  assert.match(await refusal("reviewer", bash("cat a")), /install PABLO/);
  const approval = `echo '${JSON.stringify(NO_OBJECTION)}'`;
  for (const failure of ["exit 0", "exit 2", "echo {}", "kill -9 $$", `${approval}; exit 1`]) {
    box.standIn("pablo", failure);
    assert.match(await refusal("reviewer", bash("cat a")), /no verdict/, failure);
  }
  box.standIn("pablo", approval);
  assert.equal(await refusal("reviewer", bash("cat a")), null);

  // This guard hangs until the sandbox is gone, and the hook's time is up at once.
  box.standIn("pablo", `while [ -d "$HOME" ]; do /bin/sleep 1; done`);
  box.standIn("sleep", "/bin/sleep 0.2");
  assert.match(await refusal("reviewer", bash("cat a")), /no verdict/);
});

Deno.test("the hook holds in any shell, from a subfolder, in a checkout with CRLF", needs("fish", "zsh"), async () => {
  await using box = new Sandbox();
  const refusal = hookOf(box, "allow shell");
  const file = join(box.root, ".codex/agents/reviewer.toml");
  box.write(file, Deno.readTextFileSync(file).replaceAll("\n", "\r\n"));
  for (const shell of ["/bin/bash", findTool("fish"), findTool("zsh")]) {
    assert.equal(await refusal("reviewer", bash("make"), { shell, cwd: box.home }), null, shell);
    assert.match(await refusal("reviewer", patch("a"), { shell, cwd: box.home }), /not available/, shell);
  }
});
