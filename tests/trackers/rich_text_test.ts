import assert from "node:assert/strict";
import * as fc from "fast-check";
import { flattenRichText } from "../../src/trackers/jira/rich_text.ts";

const node = (type, ...content) => ({ type, content });
const leaf = (type, attrs) => ({ type, attrs });
const text = (text, ...marks) => ({ type: "text", text, marks });
const paragraph = (words) => node("paragraph", text(words));

Deno.test("flattenRichText keeps the structure, links and mentions of a document", () => {
  const row = (...cells) => node("tableRow", ...cells.map((cell) => node("tableCell", paragraph(cell))));
  const document = node(
    "doc",
    { ...node("heading", text("Steps")), attrs: { level: 2 } },
    node(
      "paragraph",
      leaf("mention", { text: "@qa" }),
      text(" see "),
      text("the design", leaf("link", { href: "https://example.com/d" })),
      leaf("hardBreak"),
      text("free hats", leaf("strike")),
      leaf("emoji", { shortName: ":x:" }),
      leaf("date", { timestamp: "1772409600000" }),
    ),
    node("orderedList", node("listItem", paragraph("Open"), node("bulletList", node("listItem", paragraph("twice"))))),
    node("taskList", { ...node("taskItem", text("Test")), attrs: { state: "DONE" } }),
    { ...node("codeBlock", text("a\n  b")), attrs: { language: "js" } },
    node("table", row("a", "b"), row("1", "2")),
    leaf("blockCard", { url: "https://example.com/card" }),
    node("mediaSingle", leaf("media", { alt: "cart.png" })),
    node("notInventedYet", paragraph("Inside")),
  );
  assert.deepEqual(flattenRichText(document).split("\n\n"), [
    "## Steps",
    "@qa see [the design](https://example.com/d)\n~~free hats~~:x:2026-03-02",
    "1. Open\n   - twice",
    "- [x] Test",
    "```js\na\n  b\n```",
    "| a | b |\n| 1 | 2 |",
    "https://example.com/card",
    "[attachment: cart.png]",
    "Inside",
  ]);
});

Deno.test("flattenRichText takes a string or null, and no odd node hides the text beside it", async () => {
  assert.equal(flattenRichText("plain"), "plain");
  assert.equal(flattenRichText(null), "");
  const type = fc.constantFrom("heading", "date", "orderedList", "text", "tableRow", "mention");
  const attrs = fc.dictionary(fc.constantFrom("level", "timestamp", "order", "text"), fc.jsonValue());
  const odd = fc.record({ type, attrs, content: fc.jsonValue(), marks: fc.jsonValue() });
  await fc.assert(fc.property(odd, (one) => flattenRichText(node("doc", one, paragraph("kept"))).endsWith("kept")), {
    seed: 1,
  });
});
