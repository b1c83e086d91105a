import assert from "node:assert/strict";
import * as acp from "@agentclientprotocol/sdk";
import { atModel, lingeringProgram } from "../support/builtin_runtime.ts";
import { PABLO, Sandbox } from "../support/sandbox.ts";
import { ScriptedModel } from "../support/scripted_model.ts";

/** Starts `pablo acp` and connects the SDK's own client to it. */
async function connect(box, args) {
  const streams = { stdin: "piped", stdout: "piped" };
  const child = new Deno.Command(PABLO, { args: ["acp", "--stdio", ...args], env: box.env, clearEnv: true, ...streams })
    .spawn();
  const updates = [];
  const { agent } = acp.client({ name: "test" })
    .onNotification("session/update", ({ params }) => void updates.push(params.update))
    .connect(acp.ndJsonStream(child.stdin, child.stdout));
  const hangUp = async () => {
    await child.stdin.close().catch(() => {});
    return (await child.status).code;
  };
  box.defer(hangUp);
  const { agentInfo } = await agent.request("initialize", { protocolVersion: acp.PROTOCOL_VERSION });
  assert.equal(agentInfo.name, "pablo");
  return {
    agent,
    updates,
    hangUp,
    open: async (cwd) => (await agent.request("session/new", { cwd, mcpServers: [] })).sessionId,
    ask: (sessionId, text) => agent.request("session/prompt", { sessionId, prompt: [{ type: "text", text }] }),
  };
}

Deno.test("an ACP client sees tool calls and the answer, and each session remembers its own turns", async () => {
  await using model = new ScriptedModel([{ read: "README.md" }, { shell: "rm README.md" }], { answer: "A shop." });
  await using box = new Sandbox();
  const { path } = await box.createRepository();
  const { open, ask, updates, hangUp } = await connect(box, [...atModel(model), "--workspace", path]);
  const session = await open(path);
  assert.deepEqual(await ask(session, "First"), { stopReason: "end_turn" });
  assert.deepEqual(
    updates.map((update) => `${update.sessionUpdate} ${update.title ?? update.status ?? update.content.text}`),
    [
      "tool_call read README.md",
      "tool_call_update completed",
      "tool_call shell rm README.md",
      "tool_call_update failed",
      "agent_message_chunk A shop.",
    ],
  );
  await ask(session, "Second");
  assert.equal(model.requests.at(-1).prompt, "First\nSecond");

  model.script = [{ httpError: 401 }];
  await assert.rejects(ask(await open(path), "Other"), { data: { code: "authentication_failed" } });
  assert.equal(model.requests.at(-1).prompt, "Other");
  await assert.rejects(ask("unknown", "Hi"), acp.RequestError);
  await assert.rejects(open(box.home), /outside the workspace/);
  assert.equal(await hangUp(), 0);
});

Deno.test("cancelling over ACP, or hanging up, ends the running command first", async () => {
  await using model = new ScriptedModel({ shell: "linger" });
  await using box = new Sandbox();
  const linger = lingeringProgram(box);
  const { agent, open, ask, hangUp } = await connect(box, [...atModel(model), ...linger.options]);
  const sessionId = await open(box.root);
  const turn = ask(sessionId, "Wait");
  await linger.started();
  await assert.rejects(ask(sessionId, "Meanwhile"), /busy/);
  await agent.notify("session/cancel", { sessionId });
  assert.deepEqual([await turn, await linger.survivors()], [{ stopReason: "cancelled" }, 0]);

  await Deno.remove(`${box.root}/pids`);
  ask(sessionId, "Again").catch(() => {});
  await linger.started();
  assert.deepEqual([await hangUp(), await linger.survivors()], [0, 0]);
});
