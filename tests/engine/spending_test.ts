import assert from "node:assert/strict";
import { callModel } from "../../src/engine/model/call_model.ts";
import { resolveEndpoint } from "../../src/engine/model/endpoint.ts";
import { Sandbox } from "../support/sandbox.ts";

/** One call to a local server that reports `usage`. Returns what was sent, and the cost. */
async function call(choice, usage = {}) {
  await using box = new Sandbox();
  let sent;
  await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    sent = await request.json();
    const choices = [{ index: 0, delta: { content: "Hi" }, finish_reason: "stop" }];
    const chunk = { choices, usage: { prompt_tokens: 1, completion_tokens: 1, ...usage } };
    return new Response(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
  });
  const host = box.host({ env: { AI_GATEWAY_API_KEY: "one-key", OPENROUTER_API_KEY: "another-key" } });
  const { cost } = await callModel(
    resolveEndpoint(host, { ...choice, baseUrl: `http://127.0.0.1:${server.addr.port}` }),
    {
      instructions: "Greet.",
      messages: [{ role: "user", content: "Hello" }],
      tools: [],
      headers: {},
      signal: new AbortController().signal,
      onEvent() {},
    },
  );
  return { sent, cost };
}

Deno.test("a gateway is asked to cache the prompt of an Anthropic model, and of no other", async () => {
  const caching = async (provider, model) => {
    const { sent } = await call({ provider, model });
    return sent.cache_control ?? sent.providerOptions;
  };
  assert.deepEqual(await caching("openrouter", "anthropic/claude"), { type: "ephemeral" });
  assert.deepEqual(await caching("vercel", "anthropic/claude"), { gateway: { caching: "auto" } });
  assert.equal(await caching("openrouter", "openai/gpt"), undefined);
  assert.equal(await caching(undefined, "anthropic/claude"), undefined);
});

Deno.test("with the user's own provider key, the provider's bill is added to OpenRouter's fee", async () => {
  const costOf = async (usage) => (await call({ provider: "openrouter", model: "a/b" }, usage)).cost;
  const usage = { cost: 0.25, cost_details: { upstream_inference_cost: 2 } };
  assert.equal(await costOf({ ...usage, is_byok: true }), 2.25);
  assert.equal(await costOf({ ...usage, is_byok: false }), 0.25);
  assert.equal(await costOf({ cost: 0.25, is_byok: true }), null);
});
