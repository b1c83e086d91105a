import assert from "node:assert/strict";
import { soundsTooLong } from "../../src/engine/shorten_conversation.ts";
import { Harness } from "./harness.ts";

const FILES = { big: `${"word ".repeat(20)}\n`.repeat(100) };
const sizeOf = ({ body }) => JSON.stringify(body.messages).length;
const reading = (request) => request.turn < 12 ? { read: "big" } : { answer: "Done" };

Deno.test("a long conversation is shortened before it passes the limit, and keeps the task", async () => {
  await using h = new Harness(FILES);
  const result = await h.run([reading], { limits: { contextTokens: 8000 } });
  assert.equal(result.answer, "Done");
  assert.ok(h.model.requests.every((request) => sizeOf(request) < 33_000 && request.prompt.includes("Go")));
  assert.match(h.model.results[0], /removed to save room/);
  assert.ok(h.model.results.at(-1).length > 10_000);
});

Deno.test("a provider's refusal of a long request shortens it, and no call loses its result", async () => {
  await using h = new Harness(FILES);
  const tooLong = { httpError: 400, message: "This model's maximum context length is 1024 tokens" };
  const result = await h.run([(request) => sizeOf(request) > 4000 ? tooLong : reading(request)]);
  assert.deepEqual([result.answer, result.modelCalls], ["Done", 13]);
  for (const { body: { messages } } of h.model.requests) {
    const calls = messages.flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }) => id));
    assert.deepEqual(messages.flatMap(({ tool_call_id = [] }) => tool_call_id), calls);
  }
  assert.equal((await h.run([tooLong])).error.code, "provider_error");
});

Deno.test("a refusal for length is known in each provider's words, and no other is taken for one", () => {
  const tooLong = [
    "prompt is too long: 213000 tokens > 200000 maximum",
    "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576)",
    "This model's maximum prompt length is 131072 but the request contains 140000 tokens",
    "Please reduce the length of the messages or completion",
    "tokens in request more than max tokens allowed",
    "Your request exceeded model token limit: 262144",
    "The decoder prompt (length 9000) is longer than the maximum model length of 8192",
    "prompt token count of 70000 exceeds the limit of 64000",
    "`inputs` must have less than 4096 tokens",
  ];
  const others = ["Invalid schema for function 'read'", "No credit left", "max_tokens exceeds the limit of 8192"];
  assert.deepEqual([...tooLong, ...others].filter(soundsTooLong), tooLong);
});
