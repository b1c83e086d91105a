import assert from "node:assert/strict";
import { loadOutputSchema } from "../../src/engine/output_schema.ts";
import { pathExists } from "../../src/platform/files.ts";
import { endlessReply, finish, streamOf } from "../support/builtin_runtime.ts";
import { Harness } from "./harness.ts";

const toolCall = (name, json) => ({
  tool_calls: [{ index: 0, id: "call_0_0", type: "function", function: { name, arguments: json } }],
});

Deno.test("runTurn adds up usage and cost, and leaves them unknown when a reply has none", async () => {
  await using h = new Harness({ a: "", "AGENTS.md": "Use tabs." });
  const usage = {
    prompt_tokens: 100,
    completion_tokens: 30,
    cost: 0.25,
    prompt_tokens_details: { cached_tokens: 40, cache_write_tokens: 10 },
    completion_tokens_details: { reasoning_tokens: 5 },
  };
  const reading = () => streamOf(toolCall("read", '{"path":"a"}'), finish("tool_calls", usage));
  const known = await h.run([reading, streamOf({ content: "Hi" }, finish("stop", usage))]);
  assert.deepEqual(known.usage, { input: 100, output: 50, reasoning: 10, cache_read: 80, cache_write: 20 });
  assert.equal(known.cost, 0.5);
  assert.match(h.model.requests[0].system, /Use tabs/);
  const partly = await h.run([reading, streamOf({ content: "Hi" }, finish("stop"))]);
  assert.deepEqual([partly.outcome, partly.usage, partly.cost], ["completed", null, null]);
});

Deno.test("runTurn takes no unfinished reply for an answer, and runs no tool from one", async () => {
  await using h = new Harness();
  const writing = toolCall("write", '{"path":"a","content":""}');
  for (
    const [reply, code] of [
      [streamOf({ content: "Half" }), "network_error"],
      [streamOf(writing), "network_error"],
      [streamOf(writing, finish("length")), "output_truncated"],
      [streamOf({ content: "Half" }, finish("content_filter")), "content_filtered"],
      [streamOf({ content: "Half" }, finish("error")), "provider_error"],
      [streamOf({ content: "Half" }, { error: { message: "Slow down", code: 429 } }), "rate_limited"],
      [streamOf({ content: " \n" }, finish("stop")), "empty_answer"],
      [streamOf({ content: "x".repeat(1_000_001) }, finish("stop")), "output_truncated"],
      [new Response("<html>Sign in</html>"), "network_error"],
      [{ httpError: 402 }, "rate_limited"],
      [{ httpError: 400 }, "provider_error"],
    ]
  ) {
    const { outcome, error, answer } = await h.run([reply]);
    assert.deepEqual([outcome, error?.code, answer], ["failed", code, ""], error?.message);
  }
  assert.ok(!pathExists(h.path("a")));
});

Deno.test("runTurn cuts off a reply that goes on and on, whatever it is made of", async () => {
  await using h = new Harness();
  const filler = "x".repeat(60_000);
  const call = `data: ${JSON.stringify({ choices: [{ index: 0, delta: toolCall("write", filler) }] })}\n\n`;
  for (
    const [reply, limit] of [
      [() => endlessReply(call), "1000000 characters"],
      [() => endlessReply(filler), "8 MB in one line"],
      [() => endlessReply(filler, 500), "8 MB in one line"],
      [() => endlessReply(`: ${filler}\n\n`), "64 MB"],
    ]
  ) {
    assert.deepEqual((await h.run([reply])).error, {
      code: "output_truncated",
      message: `The model's reply passed ${limit}`,
    });
  }
});

Deno.test("runTurn names the model and the address that a 404 may be about", async () => {
  await using h = new Harness();
  const { error } = await h.run([{ httpError: 404 }]);
  assert.match(error.message, /^Cannot find the model "\S+" at http:\S+\/v1 \(HTTP 404\)/);
});

Deno.test("runTurn tells the model of an unknown tool or broken arguments, and carries on", async () => {
  await using h = new Harness();
  for (
    const [call, told] of [[toolCall("task", "{}"), /no tool "task"/], [toolCall("read", "{oops"), /Invalid input/]]
  ) {
    const { outcome } = await h.run([streamOf(call, finish("tool_calls")), { answer: "Done" }]);
    assert.equal(outcome, "completed");
    assert.equal(h.model.results.length, 1);
    assert.match(h.model.results[0], told);
  }
});

Deno.test("runTurn stops at its limits, zero included, and leaves a conversation that can go on", async () => {
  await using h = new Harness({ a: "" });
  const messages = [];
  for (
    const [limits, code, counts] of [
      [{ modelCalls: 0 }, "model_call_limit", [0, 0]],
      [{ modelCalls: 2 }, "model_call_limit", [2, 4]],
      [{ toolCalls: 0 }, "tool_call_limit", [1, 0]],
      [{ toolCalls: 3 }, "tool_call_limit", [2, 3]],
    ]
  ) {
    messages.length = 0;
    const result = await h.run([[{ read: "a" }, { read: "a" }]], { limits, messages });
    assert.deepEqual([result.outcome, result.error.code], ["limit_reached", code]);
    assert.deepEqual([result.modelCalls, result.toolCalls], counts);
  }
  assert.equal((await h.run([{ answer: "Done" }], { messages })).answer, "Done");
  assert.match(h.model.results[3], /^Not run/);
});

Deno.test("runTurn asks for a write-up without tools once the steps are used", async () => {
  await using h = new Harness({ a: "" });
  const result = await h.run([({ tools }) => tools.length ? { read: "a" } : { answer: "Plan" }], {
    limits: { steps: 2 },
  });
  assert.deepEqual([result.answer, result.modelCalls, result.toolCalls], ["Plan", 3, 2]);
  const stubborn = await h.run([{ read: "a" }], { limits: { steps: 1 } });
  assert.deepEqual([stubborn.outcome, stubborn.toolCalls], ["limit_reached", 1]);
});

Deno.test("runTurn ends at its deadline while the provider says nothing", async () => {
  await using h = new Harness();
  const { outcome, error } = await h.run([{ hang: true }], { limits: { timeoutMs: 200 } });
  assert.deepEqual([outcome, error.code], ["timed_out", "deadline_exceeded"]);
});

Deno.test("runTurn hands signed reasoning back whole after a tool call", async () => {
  await using h = new Harness({ a: "" });
  const piece = (fields) => ({ reasoning_details: [{ type: "reasoning.text", index: 0, ...fields }] });
  const pieces = [piece({ text: "Let me ", signature: null }), piece({ text: "look" }), piece({ signature: "signed" })];
  await h.run([streamOf(...pieces, toolCall("read", '{"path":"a"}'), finish("tool_calls")), { answer: "Done" }]);
  assert.deepEqual(h.model.requests[1].body.messages[2].reasoning_details, [
    { type: "reasoning.text", index: 0, text: "Let me look", signature: "signed" },
  ]);
});

Deno.test("runTurn gives an answer that misses the schema one second chance", async () => {
  await using h = new Harness({ schema: '\uFEFF{"type":"object","required":["name"]}' });
  const outputSchema = loadOutputSchema(h.box.host(), h.path("schema"));
  const learning = ({ prompt }) => ({ answer: /property 'name'/.test(prompt) ? '```json\n{"name":1}\n```' : "{}" });
  assert.equal((await h.run([learning], { outputSchema })).answer, '{"name":1}');
  const { error, modelCalls } = await h.run([{ answer: "Sorry" }], { outputSchema });
  assert.deepEqual([error.code, modelCalls], ["output_invalid", 2]);
});

Deno.test("loadOutputSchema refuses a schema that could not judge an answer", async () => {
  await using h = new Harness();
  for (const text of ["", "{", "null", "[]", "7", '{"type":"strng"}', '{"$ref":"other.json"}', '{"$async":true}']) {
    const path = h.box.write(h.path("schema"), text);
    assert.throws(() => loadOutputSchema(h.box.host(), path), { code: "invalid_configuration" }, text);
  }
});
