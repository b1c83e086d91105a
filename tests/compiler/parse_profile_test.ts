import assert from "node:assert/strict";
import { parseProfile } from "../../src/compiler/parse_profile.ts";

const RULE = '  - { action: shell, resource: "make *", effect: allow }';
const rule = (line) => ({ action: "shell", resource: "make *", effect: "allow", source: `mine.yaml:${line}` });

Deno.test("parseProfile reads a list with or without fences", () => {
  assert.deepEqual(parseProfile("mine.yaml", `permissions:\n${RULE}\n`), [rule(2)]);
  assert.deepEqual(parseProfile("mine.yaml", `\uFEFF---\r\npermissions:\r\n${RULE}\r\n---\r\nNotes.`), [rule(3)]);
  assert.deepEqual(parseProfile("mine.yaml", `---\npermissions:\n${RULE}\n`), [rule(3)]);
});

Deno.test("parseProfile extends a built-in profile", () => {
  const rules = parseProfile("mine.yaml", `{{SHARED_FRONTMATTER:analysts}}\n${RULE}`);
  assert.match(rules[0].source, /^agents\/shared\/analysts\.frontmatter\.md:/);
  assert.deepEqual(rules.at(-1), rule(2));
});

Deno.test("parseProfile names the file and line of a bad rule", () => {
  assert.throws(() => parseProfile("mine.yaml", `permissions:\n${RULE.replace("allow", "maybe")}`), {
    message: 'mine.yaml:2: unknown effect "maybe": expected one of allow, ask, deny',
  });
});
