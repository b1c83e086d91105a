import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parse } from "smol-toml";
import { ACTIONS } from "../../../src/policy/rule.ts";
import { settingFlags } from "../../../src/runtimes/codex/definition.ts";
import { emitter } from "../../../src/runtimes/codex/emitter.ts";
import { contentOf, readJson } from "../native/native_agent.ts";
import { sampleSet } from "../native/translate.ts";

Deno.test("rules that allow everything go to the guard, and gain a Codex profile only its sandboxed shell", () => {
  const rules = ACTIONS.map((action) => ({ action, resource: "*", effect: "allow" }));
  const [wide, closed] = [rules, []].map((rules) => emitter.emit(sampleSet({ rules })));
  const profileOf = (files) => ({
    ...structuredClone(parse(contentOf(files, "profiles/pablo-a.config.toml"))),
    developer_instructions: "",
  });
  const { features, ...rest } = profileOf(closed);
  assert.deepEqual([rest.sandbox_mode, features.shell_tool], ["read-only", false]);
  assert.deepEqual(profileOf(wide), { ...rest, features: { ...features, shell_tool: true } });
  assert.deepEqual(readJson(wide, "policies/pablo-a.json").rules, rules);
});

Deno.test("any path or prompt reaches Codex's settings as the same text", () => {
  const texts = fc.string({
    unit: fc.oneof(fc.string({ unit: "binary-ascii" }), fc.constantFrom("🎩", "'''", "\u2028")),
  });
  fc.assert(
    fc.property(texts, (text) => {
      const [, setting] = settingFlags({ projects: { [`/${text}`]: [text] } });
      assert.deepEqual(Object.entries(parse(setting).projects), [[`/${text}`, [text]]]);
    }),
    { seed: 1 },
  );
});
