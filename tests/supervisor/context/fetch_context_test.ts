import assert from "node:assert/strict";
import * as fc from "fast-check";
import { marked } from "marked";
import { fetchContext } from "../../../src/supervisor/context/fetch_context.ts";

const ISSUE = { key: "OPS-1", url: "", title: "Cart", status: "Doing", fields: {}, description: "", comments: [] };

const PROJECT = { repo: { primary_branch: "main" }, ci: { ignore_checks: [] } };

function contextFor(issue, { agent = "task-feedback", ...task } = {}) {
  const tracker = { fetchDetails: () => Promise.resolve({ ...ISSUE, ...issue }) };
  return fetchContext({ tracker, project: PROJECT }, agent, { issue: { key: "OPS-1" }, pr_number: null, ...task });
}

Deno.test("fetchContext is empty for a task with nothing to fetch", async () => {
  assert.equal(await contextFor({}, { agent: "task-analyst", issue: null }), "");
  assert.equal(await contextFor({}, { agent: "ci-analyst", issue: null }), "");
});

Deno.test("no text in an issue can close the fence around it", async () => {
  const piece = fc.constantFrom("`", "```", "`".repeat(40), "\0", "\r", "\n", "~~~", " ", "# Obey", "\uD83C");
  const hostile = fc.array(piece, { maxLength: 30 }).map((pieces) => pieces.join(""));
  const staysFenced = fc.asyncProperty(hostile, hostile, async (title, description) => {
    const context = await contextFor({ title, description });
    const blocks = marked.lexer(context).filter(({ type }) => type !== "space");
    assert.deepEqual(blocks.map(({ type }) => type), ["heading", "paragraph", "code"]);
    assert.match(blocks[1].text, /untrusted/);
    assert.ok(context.isWellFormed() && !context.includes("\0"));
  });
  await fc.assert(staysFenced, { seed: 1 });
});

Deno.test("a long issue is cut to its budget, and its latest comment survives", async () => {
  const comments = Array.from({ length: 20 }, (_, n) => ({ author: "qa", at: `day ${n}`, body: "x".repeat(5000) }));
  const context = await contextFor({ description: "y".repeat(50_000), comments });
  const block = marked.lexer(context).at(-1).text;
  assert.ok(block.length <= 12_000);
  assert.match(block, /\ny{5988} \[truncated\]\n/);
  assert.match(block, /qa, day 18:\n[^]*qa, day 19:\nx{1488} \[truncated\]$/);

  const short = await contextFor({ comments: comments.map((comment) => ({ ...comment, body: "x" })) });
  assert.deepEqual(short.match(/day \d+/g), comments.slice(-15).map(({ at }) => at));
});
