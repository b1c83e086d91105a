import assert from "node:assert/strict";
import * as fc from "fast-check";
import { ACTIONS, EFFECTS } from "../../src/policy/rule.ts";
import { readJson } from "./native/native_agent.ts";
import { EMITTERS, faultsOf, MODELS, SAMPLE_NAMES, sampleSet, translate } from "./native/translate.ts";

const SEED = 20_260_101;

/** Few words, some the start of others, so that random rules often overlap. */
const programs = fc.constantFrom("git", "git", "git", "gh", "ls", "pablo");
const words = fc.constantFrom("push", "merge", "merge-base", "pr", "--force", "--force-with-lease", "task:", "-C");
const commands = fc.tuple(programs, fc.array(words, { maxLength: 3 })).map((parts) => parts.flat().join(" "));

const resources = fc.oneof(
  { weight: 6, arbitrary: commands.map((command) => `${command} *`) },
  { weight: 2, arbitrary: commands },
  { weight: 2, arbitrary: commands.map((command) => `${command}*`) },
  { weight: 2, arbitrary: fc.constant("*") },
  { weight: 1, arbitrary: fc.tuple(words, fc.constantFrom("", "*", " *")).map(([word, end]) => `*${word}${end}`) },
  { weight: 1, arbitrary: fc.tuple(programs, words).map(([program, word]) => `${program} * ${word} *`) },
);

const MCP_TOOLS = ["docs/lookup", "docs/delete", "mail/send"];
const mcpResources = fc.constantFrom(...MCP_TOOLS, "docs/*", "*/lo*", "*");

const ruleLists = fc.array(
  fc.oneof({ weight: 2, arbitrary: fc.constant("shell") }, fc.constantFrom(...ACTIONS)).chain((action) =>
    fc.record({
      action: fc.constant(action),
      resource: action === "mcp" ? mcpResources : resources,
      effect: fc.constantFrom(...EFFECTS),
    })
  ),
  { maxLength: 10, size: "max" },
);

/** Random commands, and the ones on and just beside each rule's edge. */
function probes(rules, random) {
  const edges = rules.flatMap(({ resource }) =>
    ["", "x", " push", "-base"].map((filler) => resource.replaceAll("*", filler).replace(/ +/g, " ").trim())
  );
  return [...new Set([...random, ...edges])].filter(Boolean);
}

/** Runs `check` on random rule lists, and makes sure that most of them got as far as being translated. */
async function forTranslations(runtime, check) {
  const numRuns = 200;
  let translated = 0;
  await fc.assert(
    fc.property(ruleLists, fc.array(commands, { minLength: 5, maxLength: 5 }), (rules, random) => {
      const native = translate(runtime, rules);
      if (native.refusal === undefined) {
        translated++;
        return void check(native, rules, probes(rules, random));
      }
      // Of these shapes, only a deny with a wildcard in the middle may be refused, by name and place.
      const named = rules[Number(/^profile\.md:(\d+): /.exec(native.refusal)[1]) - 1];
      assert.deepEqual([runtime, named.effect, named.resource.includes(" * ")], ["copilot", "deny", true]);
      assert.ok(native.refusal.includes(named.resource));
    }),
    { seed: SEED, numRuns },
  );
  assert.ok(translated > numRuns * 0.8);
}

const awkward = fc.constantFrom(
  ...["no", "on", "null", "~", "1e3", "0o7", "1:30", "2026-01-01", "=", "<<", "---", "...", "- a", "a: b", "a #b"],
  ...["'", '"', "\\", "\\n", "{{x}}", "$&", "$1", "@a", "*a", "&a", "!a", "%a", "|", ">", "[", "`", "é", "😀", " "],
);
const lines = fc.array(fc.oneof(awkward, fc.string({ unit: "grapheme" })), { minLength: 1, maxLength: 4 })
  .map((parts) => parts.join(""));
const descriptions = lines.map((line) => line.replace(/\s+/g, " ").trim()).filter(Boolean);
const prompts = fc.array(lines, { minLength: 1, maxLength: 5 }).map((parts) => parts.join("\n").trim()).filter(Boolean);

for (const runtime of Object.keys(MODELS)) {
  Deno.test(`${runtime} neither grants what random rules deny nor blocks what they allow`, async () => {
    await forTranslations(runtime, (native, rules, texts) => {
      assert.ok(native.launched.guarded);
      const calls = [
        ...texts.flatMap((text) => [["shell", text], ["shell", `rtk ${text}`]]),
        ...rules.filter(({ action }) => action !== "shell").flatMap(({ action }) =>
          (action === "mcp" ? MCP_TOOLS : texts).map((text) => [action, text])
        ),
        ...[...ACTIONS, "other"].map((action) => [action, "x"]),
      ];
      assert.deepEqual(calls.flatMap(([action, text]) => faultsOf(native, rules, action, text)), []);
    });
  });

  Deno.test(`${runtime} emits every shell deny with its rtk twin, and hands the guard every rule`, async () => {
    let seen = 0;
    await forTranslations(runtime, ({ launched, command, files }, rules) => {
      for (const { shellDenies } of [launched, command]) {
        const raw = shellDenies.filter((deny) => !deny.includes("rtk "));
        const twins = raw.map((deny) => deny.replace(/^(\w+\()?/, "$1rtk "));
        assert.deepEqual(shellDenies.toSorted(), [...raw, ...twins].sort());
        seen += raw.length;
      }
      assert.deepEqual(
        readJson(files, `policies/${SAMPLE_NAMES.agent}.json`).rules,
        rules.map((rule) => ({ ...rule })),
      );
    });
    assert.ok(seen > 100);
  });

  Deno.test(`${runtime}'s files parse back to the same description and prompt`, async () => {
    await fc.assert(
      fc.property(descriptions, prompts, (description, prompt) => {
        const files = EMITTERS[runtime].emit(sampleSet({ description, prompt }));
        for (const { fields, body } of MODELS[runtime].texts(files, SAMPLE_NAMES)) {
          assert.deepEqual([fields.description, body], [description, prompt]);
        }
      }),
      { seed: SEED, numRuns: 100 },
    );
  });
}
