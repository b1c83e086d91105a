import assert from "node:assert/strict";
import * as fc from "fast-check";
import { compileAgentSet } from "../../src/compiler/compile_agent_set.ts";
import { renderWithHandlebars } from "../../src/compiler/handlebars.ts";
import { PabloError } from "../../src/platform/errors.ts";

const READ = '  - { action: read, resource: "*", effect: allow }';

const PARTS = {
  "agents/shared/base.frontmatter.md": `# A profile\npermissions:\n${READ}\n`,
  "agents/shared/base.body.md": "Be brief & <exact>.\n",
  "trackers/github.md": "### GitHub Issues\n\nUse gh.\n",
  "trackers/jira.md": "### Jira\n\nUse acli.\n",
  "trackers/linear.md": "Use linear.\n",
};

function compile(files, trackers = ["github"]) {
  const all = Object.entries({ ...PARTS, ...files }).map(([name, text]) => ({ name, location: `/t/${name}`, text }));
  return compileAgentSet(all, trackers, renderWithHandlebars);
}

function agent(body, frontmatter = "description: Looks.\n{{SHARED_FRONTMATTER:base}}") {
  return { "agents/a.md.hbs": `---\n${frontmatter}\n---\n\n${body}\n` };
}

function profile(...lines) {
  return { ...agent("Go."), "agents/shared/base.frontmatter.md": ["permissions:", READ, ...lines].join("\n") };
}

Deno.test("compileAgentSet turns agents, commands and skills into one model", () => {
  const read = { action: "read", resource: "*", effect: "allow", source: "agents/shared/base.frontmatter.md:3" };
  const set = compile({
    ...agent(
      "Look.\n\n{{SHARED_BODY:base}}\n\n---\n\nDone.",
      "description: >\n  Looks\n  closely.\nsteps: 3\n{{SHARED_FRONTMATTER:base}}\n" +
        "  - action: shell\n    resource: ls *\n    effect: deny",
    ),
    "commands/ship.md.hbs": "---\ndescription: Ships.\ncontext:\n  - { label: Branch, command: git branch }\n" +
      "{{SHARED_FRONTMATTER:base}}\n---\nShip $ARGUMENTS",
    "skills/help.md.hbs": "---\ndescription: Helps.\n---\nHelp.",
  });
  assert.deepEqual(set, {
    agents: [{
      name: "a",
      description: "Looks closely.",
      prompt: "Look.\n\nBe brief & <exact>.\n\n---\n\nDone.",
      steps: 3,
      rules: [read, { action: "shell", resource: "ls *", effect: "deny", source: "agents/a.md.hbs:7" }],
    }],
    commands: [{
      name: "ship",
      description: "Ships.",
      prompt: "Ship $ARGUMENTS",
      argumentHint: null,
      context: [{ label: "Branch", command: "git branch" }],
      rules: [read],
    }],
    skills: [{ name: "help", description: "Helps.", prompt: "Help." }],
  });
});

Deno.test("the tracker placeholders and conditions follow the chosen trackers", () => {
  const files = agent(
    "{{ISSUE_TRACKER_NAMES}}\n{{#if TRACKER:jira}}\nwith\n{{else}}\nwithout\n{{/if}}\n{{ISSUE_TRACKER_SECTION}}",
  );
  assert.equal(compile(files).agents[0].prompt, "GitHub Issues\nwithout\n### GitHub Issues\n\nUse gh.");
  assert.equal(
    compile(files, ["github", "jira", "linear"]).agents[0].prompt,
    "GitHub Issues, Jira or linear\nwith\n### GitHub Issues\n\nUse gh.\n\n### Jira\n\nUse acli.\n\nUse linear.",
  );
});

Deno.test("escaped braces stay in the prompt and comments do not", () => {
  const { prompt } = compile(agent("{{! why }}\nSee $\\{{ secrets.TOKEN }}.")).agents[0];
  assert.equal(prompt, "See ${{ secrets.TOKEN }}.");
});

Deno.test("a rule's source survives comments, conditions and nested parts", () => {
  const { rules } = compile({
    ...agent("Go.", "{{!\n  two lines\n}}\ndescription: x\n{{SHARED_FRONTMATTER:outer}}\n" + READ),
    "agents/shared/outer.frontmatter.md": `{{SHARED_FRONTMATTER:base}}\n{{#if TRACKER:jira}}\n${READ}\n{{else}}\n\n` +
      `${READ}\n{{/if}}\n${READ}\n`,
  }).agents[0];
  assert.deepEqual(rules.map(({ source }) => source), [
    "agents/shared/base.frontmatter.md:3",
    "agents/shared/outer.frontmatter.md:6",
    "agents/shared/outer.frontmatter.md:8",
    "agents/a.md.hbs:7",
  ]);
});

const AGENT = "/t/agents/a.md.hbs";
const PROFILE = "/t/agents/shared/base.frontmatter.md";

const BROKEN = {
  "an unknown placeholder": [agent("One.\n{{TYPO}}"), `${AGENT}:7: unknown placeholder "{{TYPO}}"`],
  "an unknown placeholder in a part": [
    { ...agent("{{SHARED_BODY:base}}"), "agents/shared/base.body.md": "\n\n{{constructor}}" },
    '/t/agents/shared/base.body.md:3: unknown placeholder "{{constructor}}"',
  ],
  "an unknown placeholder in a branch that is not taken": [
    agent("{{#if TRACKER:jira}}\n{{TYPO}}\n{{/if}}"),
    `${AGENT}:7: unknown placeholder`,
  ],
  "an unknown condition": [agent("{{#if TRACKER:trello}}x{{/if}}"), `${AGENT}:6: unknown condition "TRACKER:trello"`],
  "an unknown profile": [agent("{{SHARED_BODY:nope}}"), `${AGENT}:6: there is no "agents/shared/nope.body.md"`],
  "a part that includes itself": [
    { ...agent("{{SHARED_BODY:base}}"), "agents/shared/base.body.md": "x\n{{SHARED_BODY:base}}" },
    '/t/agents/shared/base.body.md:2: "agents/shared/base.body.md" ends up including itself',
  ],
  "a partial": [agent("{{> other}}"), `${AGENT}:6: this is neither a placeholder`],
  "a helper call": [agent("{{lookup a b}}"), `${AGENT}:6: this is neither a placeholder`],
  "a placeholder with one closing brace": [agent("One.\n{{SHARED_BODY:base}\nThree."), `${AGENT}:7: a placeholder`],
  "a placeholder that is never closed": [agent("One.\n{{SHARED_BODY:base\n\nFour five\nSix."), `${AGENT}:7: a placeh`],
  "a block that is never closed": [agent("One.\n{{#if TRACKER:jira}}\n{{ISSUE_TRACKER_NAMES}}\nx"), `${AGENT}:7: a pl`],
  "a block closed by another name": [agent("{{#if TRACKER:jira}}\nx\n{{/unless}}"), `${AGENT}:6: if doesn't match`],
  "no frontmatter": [{ "agents/a.md.hbs": "Go." }, `${AGENT}:1: the file must start with a "---" line`],
  "an empty file": [{ "agents/a.md.hbs": "" }, `${AGENT}:1: the file must start with a "---" line`],
  "unclosed frontmatter": [{ "agents/a.md.hbs": "---\ndescription: x" }, `${AGENT}:1: the frontmatter has no closing`],
  "no prompt": [agent(" "), `${AGENT}:4: there is no prompt`],
  "no description": [agent("Go.", "{{SHARED_FRONTMATTER:base}}"), `${AGENT}:1: "description" is missing`],
  "no permissions": [agent("Go.", "description: x"), `${AGENT}:1: "permissions" is missing`],
  "a misspelt key": [agent("Go.", "description: x\npermission: []"), `${AGENT}:3: unknown key "permission"`],
  "a repeated key": [
    agent("Go.", "description: x\n{{SHARED_FRONTMATTER:base}}\npermissions: []"),
    `${AGENT}:4: invalid YAML: Map keys must be unique`,
  ],
  "a budget of zero after a part": [
    agent("Go.", "description: x\n{{SHARED_FRONTMATTER:base}}\nsteps: 0"),
    `${AGENT}:4: invalid steps 0: expected a whole number`,
  ],
  "an unknown action": [
    profile("  - { action: bash, resource: ls, effect: allow }"),
    `${PROFILE}:3: unknown action "bash": expected one of read, grep, glob, webfetch, edit, skill, shell`,
  ],
  "an unknown effect": [
    profile("  - action: shell", "    resource: ls", "    effect: maybe"),
    `${PROFILE}:5: unknown effect "maybe": expected one of allow, ask, deny`,
  ],
  "a rule without an effect": [profile("  - { action: shell, resource: ls }"), `${PROFILE}:3: "effect" is missing`],
  "an empty resource": [profile('  - { action: shell, resource: "", effect: deny }'), `${PROFILE}:3: invalid resource`],
  "a no-break space in a command": [
    profile('  - { action: shell, resource: "git\u00A0push *", effect: deny }'),
    `${PROFILE}:3: invalid resource: expected single plain spaces`,
  ],
  "a doubled space in a command": [
    profile('  - { action: shell, resource: "git  push *", effect: deny }'),
    `${PROFILE}:3: invalid resource: expected single plain spaces`,
  ],
  "a rule that is text": [profile("  - git push"), `${PROFILE}:3: invalid permissions "git push"`],
  "an unquoted wildcard": [
    profile("  - { action: shell, resource: *.env, effect: deny }"),
    `${PROFILE}:3: invalid YAML`,
  ],
  "a tab for indentation": [profile("\t- { action: read, resource: x, effect: deny }"), `${PROFILE}:3: invalid YAML`],
  "a fence in a profile": [profile("---", READ), `${PROFILE}:3: a shared part is plain YAML`],
  "UTF-16": [{ "agents/a.md.hbs": "-\0-\0-\0\n\0" }, `${AGENT}:1: this is not UTF-8 text`],
  "Latin-1": [agent("Caf\uFFFD"), `${AGENT}:6: this is not UTF-8 text`],
  "a name with a space": [{ "agents/my agent.md.hbs": "" }, '/t/agents/my agent.md.hbs:1: "my agent" cannot be used'],
  "a prefixed agent": [{ "agents/pablo-a.md.hbs": "" }, '/t/agents/pablo-a.md.hbs:1: PABLO adds "pablo-"'],
  "a name used twice": [
    { ...agent("Go."), "skills/pablo-a.md.hbs": "" },
    `/t/skills/pablo-a.md.hbs:1: the name "pablo-a" is also taken by ${AGENT}`,
  ],
};

for (const [fault, [files, expected]] of Object.entries(BROKEN)) {
  Deno.test(`compileAgentSet gives the file, line and cause for ${fault}`, () => {
    assert.throws(() => compile(files), (error) => {
      assert.ok(error instanceof PabloError, error.stack);
      assert.equal(error.message.slice(0, expected.length), expected);
      return true;
    });
  });
}

Deno.test("whatever is typed into a template, it compiles or fails with a file and a line", async () => {
  const [text] = Object.values(agent("{{#if TRACKER:github}}\n{{SHARED_BODY:base}}\n{{/if}}\nGo."));
  const slip = fc.constantFrom(..."{}#/>*&!^~@[]():\"'\\\n\t-|%?", "{{", "}}", "{{{{", "{{else}}", "---\n", "<<: ", "");
  const edits = fc.array(fc.tuple(fc.nat(text.length), fc.nat(3), slip), { minLength: 1, maxLength: 3 });
  await fc.assert(
    fc.property(edits, (changes) => {
      const edited = changes.reduce((so, [at, cut, added]) => so.slice(0, at) + added + so.slice(at + cut), text);
      try {
        assert.doesNotMatch(JSON.stringify(compile({ "agents/a.md.hbs": edited })), /\\u0000/);
      } catch (error) {
        assert.ok(error instanceof PabloError, error.stack);
        assert.match(error.message, /^\/t\/agents\/[\w/.]+:[1-9]\d*: \S[^\0]*$/);
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});
