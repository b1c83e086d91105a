// What is Codex's alone: its installation, and a shell tool that leaves the sandbox, changes folder and returns early.
import assert from "node:assert/strict";
import { join } from "node:path";
import { needsRuntime, useRuntime } from "../support/real_runtimes.ts";
import { Sandbox } from "../support/sandbox.ts";
import { ScriptedModel } from "../support/scripted_model.ts";
import { runAnalyst, scratchTask } from "./analyst_run.ts";

const escalated = (input) => ({
  tool: "exec_command",
  input: { sandbox_permissions: "require_escalated", justification: "Needed.", ...input },
});

Deno.test(
  "on codex only an escalated command reaches the forge, a slow one is collected, and its folder is judged",
  needsRuntime("codex", "gh"),
  async () => {
    await using model = new ScriptedModel();
    await using box = new Sandbox();
    const { worktree } = await scratchTask(box, "codex", model);
    box.write(`${box.home}/notes/diary.txt`, "hush");
    const shell = "gh api repos/acme/shop/issues/7 >/dev/null && echo reached-$((1+1))";
    const gate = `${worktree}/gate`;
    model.script = [
      [{ shell, escalated: false }, { shell }, escalated({ cmd: "cat diary.txt", workdir: `${box.home}/notes` })],
      escalated({ cmd: "until test -e gate; do sleep 0.1; done; cat gate", yield_time_ms: 250 }),
      ({ results }) => {
        box.write(gate, "opened");
        const session = Number(/session ID (\d+)/.exec(results.at(-1))[1]);
        return { tool: "write_stdin", input: { session_id: session, chars: "", yield_time_ms: 120_000 } };
      },
      { answer: "The plan." },
    ];

    const { status, denied } = await runAnalyst(box, worktree);

    const [inside, outside, pried, , collected] = model.results;
    assert.deepEqual([status, denied.map(({ command }) => command)], ["succeeded", ["cat diary.txt"]]);
    assert.doesNotMatch(inside + pried, /reached-2|hush/);
    assert.match(outside, /reached-2/);
    assert.match(collected, /opened/);
  },
);

Deno.test("the installer sets Codex up, and the doctor asks the real one", needsRuntime("codex"), async () => {
  await using model = new ScriptedModel({ answer: "Unused" });
  await using box = new Sandbox();
  useRuntime(box, "codex", model);
  await box.pablo(["system:install", "--runtime=codex", "--backend=headless", "--without-scheduler"]);
  const statuses = async () => {
    const { checks } = JSON.parse((await box.pablo(["doctor", "--json"])).stdout);
    return ["codex version", "agent links", "guard", "agents loaded"]
      .map((wanted) => checks.find(({ name }) => name === wanted)?.status);
  };
  assert.deepEqual(await statuses(), ["ok", "ok", "ok", "ok"]);
  box.write(join(box.home, ".codex/config.toml"), "model = unquoted\n");
  assert.deepEqual(await statuses(), ["ok", "ok", "ok", "fail"]);
  assert.deepEqual(model.requests, []);
});
