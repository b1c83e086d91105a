import assert from "node:assert/strict";
import { builtInAgentSet } from "../../src/compiler/built_in_agent_set.ts";
import { TRACKER_NAMES } from "../../src/domain/tracker_name.ts";
import { ACTIONS, EFFECTS } from "../../src/policy/rule.ts";
import { matches } from "./native/native_agent.ts";
import { EMITTERS, faultsOf, MODELS, sampleSet, translate } from "./native/translate.ts";

const REFUSED = "refused";

/** Each shape of pattern: a text that it matches, one that it misses, and how each runtime spells its shell deny. */
const SHAPES = [
  // pattern, match, miss, OpenCode, Claude Code, Copilot
  ["git push", "git push", "git push origin", "git push", "git push", "git push"],
  ["git push *", "git push origin", "git pushx", "git push *", "git push *", "git push"],
  ["git push *", "git push", "git", "git push *", "git push *", "git push"],
  ["git merge*", "git merge-base", "git log", "git merge*", "git merge*", "git merge"],
  ["git merge *", "git merge main", "git merge-base a b", "git merge *", "git merge *", "git merge"],
  ["*--force", "git push --force", "git push --force-with-lease", "*--force", "*--force", "--force"],
  ["*acli edit*", "env acli edit K-1", "acli view", "*acli edit*", "*acli edit*", "acli edit"],
  ["git * push*", "git -C . push", "git push", "git * push*", "git * push*", REFUSED],
  ["pablo task:*", "pablo task:close", "pablo task list", "pablo task:*", "pablo task:**", "pablo task:"],
  ["ls a?", "ls a?", "ls ab", REFUSED, "ls a?", "ls a?"],
  ["cut -f1,2 *", "cut -f1,2 a", "cut -f1", "cut -f1,2 *", "cut -f1,2 *", REFUSED],
  ["echo (a) *", "echo (a) b", "echo a", "echo (a) *", REFUSED, REFUSED],
  ["grep a\\b *", "grep a\\b c", "grep a/b c", REFUSED, REFUSED, "grep a\\b"],
  ["echo 'a: #b' *", "echo 'a: #b' c", "echo a", "echo 'a: #b' *", "echo 'a: #b' *", "echo 'a: #b'"],
].map(([resource, match, miss, ...spellings]) => ({ resource, match, miss, spellings }));

const WHOLE = { resource: "*", match: "git push" };

const DENY_FORMS = {
  "opencode": (pattern) => [pattern],
  "claude-code": (pattern) => [`Bash(${pattern})`],
  "copilot": (prefix) => [`shell(${prefix})`, `shell(${prefix}:*)`],
};

/** With the guard silent: the outcome for an action that is wholly allowed, then for one that is allowed in part. */
const [GRANTED, BUILT_IN, ASKS] = ["granted", "built-in read", "needs approval"];
const OUTCOMES = {
  read: { "opencode": [GRANTED, ASKS], "claude-code": [BUILT_IN, BUILT_IN], "copilot": [BUILT_IN, BUILT_IN] },
  grep: { "opencode": [GRANTED, ASKS], "claude-code": [BUILT_IN, BUILT_IN], "copilot": [BUILT_IN, BUILT_IN] },
  glob: { "opencode": [GRANTED, ASKS], "claude-code": [BUILT_IN, BUILT_IN], "copilot": [BUILT_IN, BUILT_IN] },
  skill: { "opencode": [GRANTED, ASKS], "claude-code": [BUILT_IN, BUILT_IN], "copilot": [BUILT_IN, BUILT_IN] },
  webfetch: { "opencode": [GRANTED, ASKS], "claude-code": [ASKS, ASKS], "copilot": [ASKS, ASKS] },
  websearch: { "opencode": [ASKS, ASKS], "claude-code": [ASKS, ASKS], "copilot": [BUILT_IN, BUILT_IN] },
  subagent: { "opencode": [ASKS, ASKS], "claude-code": [BUILT_IN, BUILT_IN], "copilot": [BUILT_IN, BUILT_IN] },
  edit: { "opencode": [ASKS, ASKS], "claude-code": [ASKS, ASKS], "copilot": [ASKS, ASKS] },
  shell: { "opencode": [ASKS, ASKS], "claude-code": [ASKS, ASKS], "copilot": [ASKS, ASKS] },
};

/** For each shape of MCP rule that allows `docs/lookup`: the outcome on OpenCode, Claude Code and Copilot. */
const MCP_SHAPES = {
  "docs/lookup": [GRANTED, "not offered", ASKS],
  "docs/*": [GRANTED, "not offered", ASKS],
  "docs/lo*": [GRANTED, "not offered", "not offered"],
  "*": [GRANTED, "not offered", "not offered"],
};

const opposite = (effect) => (effect === "allow" ? "deny" : "allow");
const shell = (effect, resource) => ({ action: "shell", resource, effect });

function checkCell(runtime, column, action, effect, { resource, match, miss, spellings }) {
  const rules = [{ action, resource: "*", effect: opposite(effect) }, { action, resource, effect }];
  const native = translate(runtime, rules);
  const spelling = action === "shell" && effect === "deny" ? spellings?.[column] : undefined;
  if (spelling === REFUSED) {
    assert.ok(native.refusal?.startsWith("profile.md:2: ") && native.refusal.includes(resource), native.refusal);
    return;
  }
  assert.equal(native.refusal, undefined);
  const { launched } = native;
  assert.ok(launched.guarded);
  const denies = spelling ? [spelling, `rtk ${spelling}`].flatMap(DENY_FORMS[runtime]) : [];
  assert.deepEqual(launched.shellDenies, denies);

  const [whole, part] = OUTCOMES[action][runtime];
  const expected = resource !== "*" ? part : effect === "allow" ? whole : "not offered";
  assert.equal(launched.outcome(action, match), spelling && runtime !== "copilot" ? "blocked" : expected);
  if (miss) assert.equal(launched.outcome(action, miss), expected);
  for (const other of [...ACTIONS, "other"].filter((other) => other !== action)) {
    assert.equal(launched.outcome(other, match), "not offered", other);
  }
  for (const text of [match, miss ?? match]) assert.deepEqual(faultsOf(native, rules, action, text), []);
}

Object.keys(MODELS).forEach((runtime, column) => {
  for (const effect of EFFECTS) {
    Deno.test(`${runtime} gets the mapped form of "${effect} mcp" for every shape of name`, () => {
      for (const [resource, outcomes] of Object.entries(MCP_SHAPES)) {
        const before = { action: "mcp", resource: effect === "allow" ? "*" : "docs/*", effect: opposite(effect) };
        const rules = [before, { action: "mcp", resource, effect }];
        const native = translate(runtime, rules);
        const expected = effect === "allow" ? outcomes[column] : "not offered";
        assert.equal(native.launched.outcome("mcp", "docs/lookup"), expected, resource);
        const calls = [
          ...["docs/lookup", "docs/delete", "mail/send"].map((name) => ["mcp", name]),
          ...[...Object.keys(OUTCOMES), "other"].map((action) => [action, "x"]),
        ];
        assert.deepEqual(calls.flatMap(([action, text]) => faultsOf(native, rules, action, text)), []);
      }
    });
  }

  for (const action of ACTIONS.filter((action) => action !== "mcp")) {
    for (const effect of EFFECTS) {
      Deno.test(`${runtime} gets the mapped form of "${effect} ${action}" for every shape of pattern`, () => {
        for (const shape of [WHOLE, ...SHAPES]) {
          try {
            checkCell(runtime, column, action, effect, shape);
          } catch (cause) {
            throw new Error(`Wrong for "${shape.resource}"`, { cause });
          }
        }
      });
    }
  }

  Deno.test(`${runtime} offers no tool to an agent without rules`, () => {
    const { launched } = translate(runtime, []);
    for (const action of [...ACTIONS, "other"]) assert.equal(launched.outcome(action, "ls"), "not offered");
  });

  Deno.test(`${runtime} does not emit a deny that a later rule carves into, and stays closed`, () => {
    const rules = [shell("allow", "git *"), shell("deny", "git push *"), shell("allow", "git push --dry-run *")];
    const native = translate(runtime, rules);
    assert.deepEqual(native.launched.shellDenies, []);
    for (const text of ["git push --dry-run", "git push origin", "rtk git push", "git log"]) {
      assert.deepEqual(faultsOf(native, rules, "shell", text), []);
    }
  });

  Deno.test(`${runtime} keeps the built-in profiles' verdict on the command of each of their rules`, () => {
    const { agents, commands } = builtInAgentSet(TRACKER_NAMES);
    const profiles = [...agents, ...commands].map(({ rules }) => rules);
    const texts = new Set(
      profiles.flat().flatMap(({ resource }) => {
        const bare = resource.replace(/ ?\*$/, "");
        return [bare, `${bare} x`, `rtk ${bare} x`, `${bare}-with-lease`];
      }),
    );
    for (const rules of new Map(profiles.map((rules) => [JSON.stringify(rules), rules])).values()) {
      const native = translate(runtime, rules);
      assert.ok(native.launched.shellDenies.length > 0);
      assert.deepEqual([...texts].flatMap((text) => faultsOf(native, rules, "shell", text)), []);
    }
  });
});

Deno.test("the table's texts match and miss as it says", () => {
  for (const { resource, match, miss } of SHAPES) {
    assert.deepEqual([matches(resource, match), matches(resource, miss)], [true, false], resource);
  }
});

Deno.test("every runtime that has generated files has a model here", () => {
  const emitting = Object.keys(EMITTERS).filter((runtime) => EMITTERS[runtime].emit(sampleSet({})).length > 0);
  // Codex is given no pattern at all, which codex/definition_test.ts shows.
  assert.deepEqual(emitting, [...Object.keys(MODELS), "codex"]);
});

Deno.test("control: the checks notice a translation that grants too much or blocks too much", () => {
  const rules = [shell("allow", "git merge-base *")];
  for (const runtime of Object.keys(MODELS)) {
    const wider = translate(runtime, [{ action: "webfetch", resource: "*", effect: "allow" }, shell("allow", "rm *")]);
    const faults = [["shell", "rm x"], ["webfetch", "x"]].flatMap(([action, text]) =>
      faultsOf(wider, rules, action, text)
    );
    assert.match(faults.join("\n"), /is denied, but granted/, runtime);
    assert.match(faultsOf(translate(runtime, []), rules, "shell", "git merge-base a").join(), /but not offered/);
  }
  for (const runtime of ["opencode", "claude-code"]) {
    const narrower = translate(runtime, [shell("allow", "git *"), shell("deny", "git merge*")]);
    assert.match(faultsOf(narrower, rules, "shell", "git merge-base a b").join(), /is allowed, but blocked/);
  }
});
