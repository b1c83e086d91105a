import assert from "node:assert/strict";
import { join } from "node:path";
import { answerHook } from "../../src/guard/answer_hook.ts";
import {
  GUARD_MISSING,
  repositoryGuardCommand,
  repositoryPolicyPath,
} from "../../src/runtimes/shared/guard_contract.ts";
import { Sandbox } from "../support/sandbox.ts";

const RULES = [
  { action: "read", resource: "*", effect: "allow" },
  { action: "edit", resource: "*", effect: "allow" },
  { action: "shell", resource: "git log *", effect: "allow" },
  { action: "shell", resource: "npm *", effect: "ask" },
];

/** A repository with one compiled policy, and a function that gives the decision on a call made there. */
function guardedRepository(box) {
  const top = join(box.root, "shop");
  const policy = { agent: "writer", rules: RULES, ownTools: ["Telescope"] };
  box.write(join(top, repositoryPolicyPath("claude-code", "writer")), JSON.stringify(policy));
  box.write(join(top, "src/app.txt"), "");
  async function decide(tool, input, { start = join(top, "src"), cwd = start, env = {} } = {}) {
    const payload = JSON.stringify({ tool_name: tool, tool_input: input, cwd });
    const args = ["claude-code", "writer", "--repository"];
    const answer = await answerHook(box.host({ cwd: start, env }), args, () => Promise.resolve(payload));
    return JSON.parse(answer).hookSpecificOutput.permissionDecision ?? "ask";
  }
  return { top, decide };
}

Deno.test("the guard finds a repository's policy from a subfolder, with no home folder", async () => {
  await using box = new Sandbox();
  const { top, decide } = guardedRepository(box);
  assert.equal(await decide("Bash", { command: "git log" }), "allow");
  assert.equal(await decide("Bash", { command: "make" }), "deny");
  assert.equal(await decide("Write", { file_path: "../.pablo/compiled/claude-code/writer.json" }), "deny");
  assert.equal(await decide("Bash", { command: "git log" }, { start: box.home, cwd: top }), "deny");
});

Deno.test("a call that moved to another repository is still held to the hook's own", async () => {
  await using box = new Sandbox();
  const { top, decide } = guardedRepository(box);
  const { path: cwd } = await box.createRepository("other");
  assert.equal(await decide("Write", { file_path: "README.md" }, { cwd }), "deny");
  assert.equal(await decide("Write", { file_path: join(top, "README.md") }, { cwd }), "allow");
});

Deno.test("an ask and the agent's own tools go to the user, except inside a run", async () => {
  await using box = new Sandbox();
  const { decide } = guardedRepository(box);
  for (const [tool, input] of [["Bash", { command: "npm test" }], ["Telescope", {}]]) {
    assert.equal(await decide(tool, input), "ask");
    assert.equal(await decide(tool, input, { env: { PABLO_RUN_DIR: box.home } }), "deny");
  }
  assert.equal(await decide("Microscope", {}), "deny");
});

const HOOK = { target: "codex", agent: "writer", toolKey: "tool_name", unguardedTools: ["Read", "Grep"] };

for (const shell of ["sh", "bash"]) {
  const run = (box, hook, payload, options = {}) =>
    box.run([shell, "-c", repositoryGuardCommand({ ...HOOK, ...hook })], {
      stdin: JSON.stringify(payload),
      ...options,
    });

  Deno.test(`without pablo, the hook under ${shell} passes reading tools and says what to install`, async () => {
    await using box = new Sandbox();
    assert.deepEqual(await run(box, {}, { tool_name: "Read" }), { code: 0, stdout: "", stderr: "" });
    const disguised = [{ command: '"tool_name":"Read"' }, { tool_name: "Read" }];
    for (const payload of [{}, ...disguised.map((tool_input) => ({ tool_input, tool_name: "Bash" }))]) {
      assert.deepEqual(await run(box, {}, payload), { code: 2, stdout: "", stderr: `${GUARD_MISSING}\n` });
    }
    const { stdout } = await run(box, { answerWhenMissing: { reason: GUARD_MISSING } }, { tool_name: "Bash" });
    assert.deepEqual(JSON.parse(stdout), { reason: GUARD_MISSING });
  });

  Deno.test(`a project-wide hook under ${shell} leaves other agents alone`, async () => {
    await using box = new Sandbox();
    for (const [agent_type, code] of [["writer", 2], ["writer-two", 0], [undefined, 0]]) {
      const payload = { agent_type, tool_name: "Bash", tool_input: { command: '"agent_type":"writer"' } };
      assert.equal((await run(box, { agentKey: "agent_type" }, payload)).code, code);
    }
  });

  Deno.test(`the hook under ${shell} hands on the call and the verdict, and refuses on a crash or silence`, async () => {
    await using box = new Sandbox();
    const payload = { tool_name: "Bash", tool_input: { command: "echo '$(a)' \\n %s\n" } };
    box.standIn("pablo", `cat > call.json; echo "{\\"args\\":\\"$*\\"}"`);
    const { stdout } = await run(box, { startFolderVariable: "START" }, payload, { env: { START: box.home } });
    assert.deepEqual(JSON.parse(stdout), { args: "internal:guard codex writer --repository" });
    assert.deepEqual(JSON.parse(Deno.readTextFileSync(join(box.home, "call.json"))), payload);
    for (const script of ["exit 0", "echo '{}'; exit 1", "echo Usage", "kill -9 $$"]) {
      box.standIn("pablo", script);
      const { code, stdout } = await run(box, {}, payload);
      assert.deepEqual([code, stdout], [2, ""], script);
    }
  });
}

Deno.test("OpenCode's hook needs no home folder either", async () => {
  await using box = new Sandbox();
  box.write(join(box.root, repositoryPolicyPath("opencode", "writer")), JSON.stringify({ rules: RULES }));
  const payload = JSON.stringify({ tool: "bash", input: { command: "git log" }, cwd: box.root });
  const args = ["opencode", "writer", "--repository"];
  assert.equal(JSON.parse(await answerHook(box.host({ env: {} }), args, () => Promise.resolve(payload))).allowed, true);
});
