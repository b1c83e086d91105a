import assert from "node:assert/strict";
import { parseNativeText } from "../../../src/compiler/import/parse_native_text.ts";

const parse = (text) => parseNativeText("a.md", text);

const LOADED = {
  "no frontmatter": ["\nDo it.\n\n---\n\nThen stop.\n", {}, "Do it.\n\n---\n\nThen stop."],
  "empty frontmatter": ["---\n---\nDo it.", {}, "Do it."],
  "no prose": ["---\ntools: Read\n---", { tools: "Read" }, ""],
  "a BOM and CRLF": ["\uFEFF---\r\ntools: Read\r\n--- \r\n\r\n  One\r\nTwo\r\n", { tools: "Read" }, "  One\nTwo"],
  "a repeated key": ["---\ntools: Bash\ntools: Read\n---\nx", { tools: "Read" }, "x"],
  "tabs": ["---\ntools:\n\twrite: false\n---\nx", { tools: { write: false } }, "x"],
  "an unquoted colon": [
    "---\n# Ours\ndescription: Use when: tests fail\ntools:\n- Read\n---\nx",
    { description: "Use when: tests fail", tools: ["Read"] },
    "x",
  ],
  "a hint in brackets": ["---\nargument-hint: [file] [line]\n---\nx", { "argument-hint": "[file] [line]" }, "x"],
  "a bare star": ["---\ntools: *\n---\nx", { tools: "*" }, "x"],
  "a dialogue in the description": [
    '---\ndescription: Examples:\n<example>\nContext: a bug\nuser: "Help"\n</example>\ntools: Read\n---\nx',
    { description: 'Examples:\n<example>\nContext: a bug\nuser: "Help"\n</example>', tools: "Read" },
    "x",
  ],
};

for (const [name, [text, fields, body]] of Object.entries(LOADED)) {
  Deno.test(`a file with ${name} is read`, () => assert.deepEqual(parse(text), { fields, body }));
}

const REFUSED = {
  "no closing fence": ["---\ntools: Read\nDo it.", /a\.md:1: the frontmatter has no closing/],
  "an open list": ["---\nname: a\ntools: [Read, Grep\n---\nx", /a\.md:3: invalid YAML/],
  "a broken map": ["---\npermission:\n  bash:\n    *: deny\n---\nx", /a\.md:2: invalid YAML/],
  "limits inside the description": ["---\ndescription: Use when: x\n  tools: Read\n---\nx", /a\.md:2: invalid YAML/],
  "limits in a code fence": ["```chatagent\nname: a\ntools: [read]\n```", /a\.md:1: text comes before/],
  "limits below other text": ["```chatagent\n---\ntools: [read]\n---\nx", /a\.md:1: text comes before/],
};

for (const [name, [text, message]] of Object.entries(REFUSED)) {
  Deno.test(`a file with ${name} is refused by its line`, () => assert.throws(() => parse(text), message));
}
