import assert from "node:assert/strict";
import { join } from "node:path";
import { precompiledModule } from "../../scripts/build/precompile.ts";
import { inCheckout } from "../../scripts/checkout.ts";
import { builtInAgentSet } from "../../src/compiler/built_in_agent_set.ts";
import { EMBEDDED_TEMPLATES } from "../../src/compiler/embedded_templates.ts";
import { loadAgentSet } from "../../src/compiler/load_agent_set.ts";
import { TRACKER_NAMES } from "../../src/domain/tracker_name.ts";
import { listFolder } from "../../src/platform/files.ts";
import { Sandbox } from "../support/sandbox.ts";

const REVIEWER = "---\ndescription: Reviews.\n{{SHARED_FRONTMATTER:analysts}}\n---\n{{SHARED_BODY:housekeeping}}\n";

const names = (definitions) => definitions.map(({ name }) => name);

Deno.test("loadAgentSet gives the agents, the command and the skill without a home folder", async () => {
  await using box = new Sandbox();
  const { agents, commands, skills } = await loadAgentSet(box.host({ env: {} }));
  assert.deepEqual(Object.fromEntries(agents.map(({ name, steps }) => [name, steps])), {
    "ci-analyst": 30,
    "pr-feedback": 25,
    "rebase-conflict-resolver": null,
    "task-analyst": 30,
    "task-feedback": 25,
    "yolo-commit": null,
    "yolo-implement": null,
  });
  assert.deepEqual([names(commands), names(skills)], [["pablo-commit-and-pr"], ["pablo-task"]]);
});

Deno.test("every template in the checkout is embedded", () => {
  const inCheckoutFolders = ["agents", "agents/shared", "commands", "skills", "forges", "trackers"].flatMap((folder) =>
    listFolder(inCheckout("templates", folder)).filter(({ isFile }) => isFile).map(({ name }) => `${folder}/${name}`)
  );
  assert.deepEqual(names(EMBEDDED_TEMPLATES).sort(), inCheckoutFolders.sort());
});

Deno.test("the build's precompiled module answers as the compiler does, for every choice of trackers", async () => {
  const precompiled = await import(`data:text/javascript,${encodeURIComponent(precompiledModule())}`);
  assert.equal(new Set(trackerChoices().map(String)).size, 2 ** TRACKER_NAMES.length - 1);
  for (const trackers of trackerChoices()) {
    assert.deepEqual(precompiled.builtInAgentSet(trackers), builtInAgentSet(trackers));
  }
  for (const forges of [["github"], ["gitlab", "gitea"]]) {
    assert.deepEqual(precompiled.builtInAgentSet(["jira"], forges), builtInAgentSet(["jira"], forges));
  }
});

Deno.test("prompts give the commands of the chosen forges only", async () => {
  await using box = new Sandbox();
  const { agents, commands } = await loadAgentSet(box.host(), { trackers: ["jira"], forges: ["gitlab"] });
  for (const { name, prompt } of [...agents, ...commands]) {
    assert.doesNotMatch(prompt, /\b(gh|tea|GitHub|Gitea)\b/, name);
    if (!/^(rebase|yolo)-/.test(name)) assert.match(prompt, /glab mr /, name);
  }
});

Deno.test("prompts explain the chosen trackers only, whatever order they are named in", async () => {
  await using box = new Sandbox();
  const set = await loadAgentSet(box.host(), { trackers: ["linear", "github", "linear"] });
  assert.deepEqual(set, builtInAgentSet(["github", "linear"]));
  for (const name of ["task-analyst", "task-feedback"]) {
    const { description, prompt } = set.agents.find((agent) => agent.name === name);
    assert.match(description, /GitHub Issues or Linear/);
    assert.match(prompt, /gh issue view[^]*linear issue view/);
    assert.doesNotMatch(prompt, /acli|Jira/);
  }
});

Deno.test("templates saved with a BOM and CRLF give the same agents", async () => {
  await using box = new Sandbox();
  for (const { name, text } of EMBEDDED_TEMPLATES) {
    box.write(box.data("templates", name), `\uFEFF${text.replaceAll("\n", "\r\n")}`);
  }
  assert.deepEqual(await loadAgentSet(box.host()), builtInAgentSet(TRACKER_NAMES));
  assert.deepEqual(box.warnings, []);
});

Deno.test("an override replaces the template of its path, and a new file adds an agent", async () => {
  await using box = new Sandbox();
  box.write(box.data("templates/agents/shared/housekeeping.body.md"), "Answer in haiku.");
  box.write(box.data("templates/agents/reviewer.md.hbs"), REVIEWER);
  const { agents } = await loadAgentSet(box.host());
  assert.equal(agents.length, 8);
  for (const { prompt } of agents) assert.match(prompt, /Answer in haiku\.$/);
});

Deno.test("an override that would have no effect is warned of, and an editor's leftovers are not", async () => {
  await using box = new Sandbox();
  const misplaced = ["ci-analyst.md.hbs", "agents/ci-analyst.md", "agents/shared/analyst.frontmatter.md"];
  const clutter = [".git/HEAD", "README.md", "agents/.ci-analyst.md.hbs.swp", "agents/ci-analyst.md.hbs~"];
  for (const name of [...misplaced, ...clutter]) box.write(box.data("templates", name), "{{");
  assert.deepEqual(await loadAgentSet(box.host()), builtInAgentSet(TRACKER_NAMES));
  assert.deepEqual(
    box.warnings.map((warning) => warning.split(" is ignored: ")[0]),
    misplaced.map((name) => `"${box.data("templates", name)}"`),
  );
});

Deno.test("an override that cannot be read is an error, not a fall-back to the built-in rules", async () => {
  await using box = new Sandbox();
  Deno.mkdirSync(box.data("templates/agents/shared"), { recursive: true });
  Deno.symlinkSync("gone", box.data("templates/agents/shared/analysts.frontmatter.md"));
  await assert.rejects(loadAgentSet(box.host()), /Cannot read ".*analysts\.frontmatter\.md": No such file/);
});

Deno.test("a folder of agents replaces the usual ones, and its shared parts come first", async () => {
  await using box = new Sandbox();
  box.write(box.data("templates/agents/shared/housekeeping.body.md"), "From the home folder.");
  box.write(join(box.root, "team/reviewer.md.hbs"), REVIEWER);
  box.write(join(box.root, "team/shared/housekeeping.body.md"), "From the team.");
  const { agents, commands } = await loadAgentSet(box.host(), { agentsDir: "team" });
  assert.deepEqual(agents.map(({ name, prompt }) => [name, prompt]), [["reviewer", "From the team."]]);
  assert.deepEqual(names(commands), ["pablo-commit-and-pr"]);
  await assert.rejects(loadAgentSet(box.host(), { agentsDir: "typo" }), /typo": no \*\.md\.hbs file is there/);
});

/** Every choice of one or more trackers, each in the usual order. */
function trackerChoices() {
  return TRACKER_NAMES.reduce(
    (choices, name) => [...choices, [name], ...choices.map((choice) => [...choice, name])],
    [],
  );
}
