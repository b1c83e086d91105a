import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseJsonText, removeJsonValue, setJsonValue } from "../../src/platform/json_text.ts";

const ENTRY = { command: "/my $& home/pablo", args: ["mcp", "serve"] };
const valueOf = (text) => JSON.parse(JSON.stringify(parseJsonText(text)));
const commentsOf = (text) => text.match(/note[^\n*]*[^\s*]|note/g) ?? [];

const gap = fc.array(fc.constantFrom(" ", "\n", "\r\n", "\n\t", "// note, }\n", "/* note, */", "/* note\n */"), {
  maxLength: 3,
}).map((parts) => parts.join(""));

/** A file whose `servers` has these names, with white space and comments wherever they may stand. */
const fileWith = (names) =>
  fc.tuple(fc.array(gap, { minLength: 10, maxLength: 10 }), fc.boolean(), fc.constantFrom("", "\uFEFF")).map(
    ([gaps, hasTrailingComma, bom]) => {
      const properties = names.map((name, at) => `${gaps[2 * at]}"${name}": {"url": "a//b,"}${gaps[2 * at + 1]}`);
      const comma = hasTrailingComma && names.length > 0 ? "," : "";
      return `${bom}${gaps[6]}{"size": 1.50,${gaps[7]}"servers": {${properties.join(",")}${comma}${gaps[8]}}}${
        gaps[9]
      }`;
    },
  );

Deno.test("adding a server only inserts text, and removing it again leaves the same value and comments", async () => {
  const property = fc.property(fc.subarray(["a", "b", "c"]).chain(fileWith), (before) => {
    const added = setJsonValue(before, ["servers", "pablo"], ENTRY);
    assert.deepEqual(valueOf(added), { size: 1.5, servers: { ...valueOf(before).servers, pablo: ENTRY } });
    const common = [...before].findIndex((character, index) => character !== added[index]);
    assert.ok(added.endsWith(before.slice(common)));
    const removed = removeJsonValue(added, ["servers", "pablo"]);
    assert.deepEqual(valueOf(removed), valueOf(before));
    // An object that held only white space comes back as `{}`.
    if (!/"servers": \{\s+\}/.test(before)) assert.equal(removed, before);
  });
  await fc.assert(property, { seed: 10, numRuns: 500 });
});

Deno.test("removing a server from any place keeps the others and every comment", async () => {
  const names = fc.shuffledSubarray(["a", "b", "pablo"]).filter((chosen) => chosen.includes("pablo"));
  const property = fc.property(names.chain(fileWith), (before) => {
    const removed = removeJsonValue(before, ["servers", "pablo"]);
    const { pablo: _, ...servers } = valueOf(before).servers;
    assert.deepEqual(valueOf(removed), { size: 1.5, servers });
    assert.deepEqual(commentsOf(removed), commentsOf(before));
  });
  await fc.assert(property, { seed: 10, numRuns: 500 });
});

Deno.test("a new value follows the file's indentation and line ends", () => {
  const edited = setJsonValue('{ // mine\r\n\t"theme": "dark"\r\n}', ["servers", "pablo"], 1);
  assert.equal(edited, '{ // mine\r\n\t"servers": {\r\n\t\t"pablo": 1\r\n\t},\r\n\t"theme": "dark"\r\n}');
  assert.equal(setJsonValue("", ["servers", "pablo"], 1), '{\n  "servers": {\n    "pablo": 1\n  }\n}\n');
  assert.equal(setJsonValue("// empty", ["a"], 1), '// empty\n{\n  "a": 1\n}\n');
});

Deno.test("of two tables with one key, the one that counts is edited", () => {
  const edited = setJsonValue('{"servers": {"a": 1}, "servers": {"b": 2}}', ["servers", "pablo"], 3);
  assert.deepEqual(JSON.parse(edited), { servers: { pablo: 3, b: 2 } });
});
