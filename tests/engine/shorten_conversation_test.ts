import assert from "node:assert/strict";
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
