import assert from "node:assert/strict";
import * as fc from "fast-check";
import { renderMarkdown } from "../../src/dashboard/render_markdown.ts";

Deno.test("Markdown is rendered below the page's own headings, with its web links", () => {
  assert.equal(
    renderMarkdown("# Plan\nSee [`a<b>`](https://example.com/?a=1)."),
    '<h3>Plan</h3>\n<p>See <a href="https://example.com/?a=1"><code>a&lt;b&gt;</code></a>.</p>\n',
  );
});

Deno.test("HTML, images and other links stay readable as text", () => {
  assert.equal(
    renderMarkdown("<b>x</b> ![chart](https://example.com/a.png) [go](javascript:go)"),
    "<p>&lt;b&gt;x&lt;/b&gt; ![chart](https://example.com/a.png) [go](javascript:go)</p>\n",
  );
});

Deno.test("no mix of Markdown and HTML yields a tag or attribute that Markdown does not need", async () => {
  const piece = fc.constantFrom(
    ...[
      "<script>",
      "<pre>",
      "<code>",
      "<img src=x onerror=x>",
      "<!--",
      "<",
      ">",
      '"',
      "&#60;",
      "\\",
      " ",
      "\n",
      "\n\n",
    ],
    ...[
      "[",
      "](",
      ")",
      "![",
      "[a]: ",
      "[a]",
      "https://example.com/",
      "javascript:x",
      "`",
      "```",
      "# ",
      "- ",
      "*",
      "|",
      "|-|",
    ],
  );
  const plainTag = /<\/?(p|h[3-6]|em|strong|code|pre|ul|li|blockquote|hr|br|a|table|thead|tbody|tr|th|td)>/g;
  const tagWithAttribute = /<a href="https:[^"<>]*"( title="[^"<>]*")?>|<code class="language-[^"<>]*">/g;
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 14, size: "max" }), (pieces) => {
      assert.doesNotMatch(renderMarkdown(pieces.join("")).replace(plainTag, "").replace(tagWithAttribute, ""), /</);
    }),
    { seed: 1, numRuns: 3000 },
  );
});
