import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { loadConfig } from "../../src/config/load_config.ts";
import { Sandbox } from "../support/sandbox.ts";

const CLEAN = `name: café
type: open-source
repo:
  path: /srv/café
  primary_branch: main
issue_tracker:
  provider: jira
  project_key: 007
branch_prefix: 1.10
sync:
  auto_apply: true
  interval_minutes: 45
ci:
  ignore_checks: ["test (linux, 20)"]
`;

function load(box, content) {
  Deno.mkdirSync(box.data("projects"), { recursive: true });
  Deno.writeFileSync(box.data("projects/p.yaml"), Buffer.from(content));
  return loadConfig(box.host());
}

const utf16 = (text) => Buffer.from(text, "utf16le");

const READ_AS_CLEAN = {
  "a BOM and CRLF": `\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`,
  "CR alone": CLEAN.replaceAll("\n", "\r"),
  "UTF-16": utf16(`\uFEFF${CLEAN}`),
  "big-endian UTF-16": utf16(`\uFEFF${CLEAN}`).swap16(),
  "keys in capitals": CLEAN.replace(/\w+:/g, (key) => key.toUpperCase()),
  "keys with dashes": CLEAN.replaceAll("_", "-"),
  "dotted keys": CLEAN.replace("ci:\n  ", "ci."),
  "choices in capitals": CLEAN.replace("jira", "JIRA").replace("open-source", "Open Source"),
  "stray spaces": CLEAN.replaceAll(":", "  :  ").replaceAll("\n", " \t\n").replace("main", '" main "'),
  "quoted numbers and yes": CLEAN.replace("45", '"45"').replace("true", "Yes").replace("007", "'007'"),
  "one string for a list": CLEAN.replace('["test (linux, 20)"]', "test (linux, 20)"),
  "empty values":
    `${CLEAN}worktrees_root: # later\nstartup_script: ""\nreview: ~\nmodels: {}\ntesting:\n  #enabled: no\n`,
  "unknown keys": `---\n${CLEAN}colour: blue\n__proto__: {x: 1}\nyolo: {speed: 9}\nmodels: {yolo-planner: x}\n`,
  "a merge key": `base: &base {auto_apply: on, interval_minutes: 5}\n${CLEAN.replace("auto_apply: true", "<<: *base")}`,
};

for (const [form, content] of Object.entries(READ_AS_CLEAN)) {
  Deno.test(`a project file with ${form} reads like a clean one`, async () => {
    await using box = new Sandbox();
    const clean = (await load(box, CLEAN)).project("café");
    assert.deepEqual((await load(box, content)).project("café"), clean);
  });
}

Deno.test("values that look like numbers stay as they were typed", async () => {
  await using box = new Sandbox();
  const project = (await load(box, CLEAN.replace("café", "1e3"))).project("1e3");
  assert.deepEqual([project.issue_tracker.project_key, project.branch_prefix], ["007", "1.10"]);
});

const aliasBomb = Array.from({ length: 12 }, (_, i) => `a${i + 1}: &a${i + 1} [${Array(9).fill(`*a${i}`)}]`).join("\n");

const REFUSED = {
  "a tab as indentation": [CLEAN.replace("  path", "\tpath"), /:4: a tab indents/],
  "non-breaking indentation": [CLEAN.replace("  interval", "\u00a0\u00a0interval"), /:12: a non-breaking space/],
  "a non-breaking space after a colon": [CLEAN.replace("type: ", "type:\u00a0"), /:2: holds a non-breaking space/],
  "a non-breaking space in a value": [`${CLEAN}hooks.command: say\u00a0done\n`, /:15: holds a non-breaking space/],
  "a code fence around it": [`\`\`\`yaml\n${CLEAN}\`\`\`\n`, /:1: a Markdown code fence/],
  "a repeated key": [`${CLEAN}Type: work\n`, /:15: Type: already set on line 2/],
  "a key both nested and dotted": [`${CLEAN}sync.auto_apply: no\n`, /:15: sync\.auto_apply: already set on line 11/],
  "UTF-16 without a BOM": [utf16(CLEAN), /:1: .*save the file as UTF-8/],
  "Latin-1 bytes": [Buffer.from(CLEAN.replace("café", "cafe"), "latin1"), /:4: .*save the file as UTF-8/],
  "typographic quotes": [CLEAN.replace("main", "“main”"), /:5: .*typographic quotes/],
  "a unit after a number": [CLEAN.replace("45", "45m"), /:12: sync\.interval_minutes: .*not "45m"/],
  "a thousands mark": [CLEAN.replace("45", "1.000"), /:12: .*whole number/],
  "no space after a colon": [CLEAN.replace(/ignore_checks.*/, "grace_seconds:5"), /:13: ci: expected indented keys/],
  "a misspelt required key": [CLEAN.replace("primary_branch", "primary_brnch"), /:5: .*"repo\.primary_brnch" meant/],
  "a lost indentation": [CLEAN.replace("  project_key", "project_key"), /:8: issue_tracker\.project_key: is required/],
  "a command that reads as a tag": [`${CLEAN}hooks:\n  command: ! grep x\n`, /:16: .*"!" needs quotes/],
  "a label that reads as a comment": [`${CLEAN}testing:\n  failure_signal: #failed\n`, /:16: .*"#" needs quotes/],
  "a second document": [`${CLEAN}---\nname: other\n`, /:15: a second YAML document/],
  "a list at the top": ["- name: shop\n", /:1: expected "key: value" lines/],
  "more than 1 MiB": [CLEAN + "#".repeat(1024 * 1024), /larger than 1 MiB/],
  "aliases that explode": [`a0: &a0 x\n${aliasBomb}\n`, /:6: .*aliases/],
  "a choice of a million spaces": [CLEAN.replace("jira", `ji${" ".repeat(1e6)}ra`), /:7: .*provider: expected/],
  "an alias of itself": ["a: &a [*a]\n", /:1: .*earlier anchor/],
  "deep nesting": [`a: ${"[".repeat(9000)}${"]".repeat(9000)}`, /:1: nested too deeply/],
  "endless nesting": [`a: ${"[".repeat(500_000)}`, /:1: too long or nested too deeply/],
};

for (const [form, [content, message]] of Object.entries(REFUSED)) {
  Deno.test(`a project file with ${form} is refused, with the place and the cause`, async () => {
    await using box = new Sandbox();
    const { projects, broken } = await load(box, content);
    assert.deepEqual(projects, []);
    assert.ok(broken[0].error.startsWith(box.data("projects/p.yaml")));
    assert.match(broken[0].error, message);
  });
}

Deno.test("whatever is typed into a project file, it loads or is reported by file and line", async () => {
  await using box = new Sandbox();
  const noise = fc.string({ unit: fc.constantFrom(...":-[]{}#&*!|>'\"%@`?,<~ \t\n\0é0"), maxLength: 6 });
  const property = fc.asyncProperty(fc.nat(CLEAN.length), fc.nat(8), noise, async (at, cut, text) => {
    const { projects, broken } = await load(box, CLEAN.slice(0, at) + text + CLEAN.slice(at + cut));
    assert.equal(projects.length + broken.length, 1);
    for (const { error } of broken) assert.match(error, /p\.yaml:\d+: \S/);
  });
  await fc.assert(property, { seed: 1, numRuns: 400 });
});
