import assert from "node:assert/strict";
import { join } from "node:path";
import { inCheckout } from "../../scripts/checkout.ts";
import { EMBEDDED_TEMPLATES } from "../../src/compiler/embedded_templates.ts";
import { listFolder, removePath } from "../../src/platform/files.ts";
import { folderSnapshot } from "../compiler/folder_snapshot.ts";
import { Sandbox } from "../support/sandbox.ts";

const GENERATE = "system:generate-agents";
const ALL = [GENERATE, "--runtime", "all"];

function assertSameAsCommitted(folder) {
  const [written, committed] = [folderSnapshot(folder), folderSnapshot(inCheckout("generated"))];
  const differing = Object.keys({ ...written, ...committed }).filter((path) => written[path] !== committed[path]);
  assert.deepEqual(differing, [], "generated/ differs; run `deno task generate`");
}

Deno.test("the executable writes what generated/ holds, precompiled or from CRLF copies of the templates", async () => {
  await using box = new Sandbox({ homeName: "it's a home" });
  await box.pabloOk([...ALL, "--output-dir", "precompiled"]);
  assertSameAsCommitted(join(box.root, "precompiled"));

  for (const { name, text } of EMBEDDED_TEMPLATES) {
    box.write(box.data("templates", name), `\uFEFF${text.replaceAll("\n", "\r\n")}`);
  }
  await box.pabloOk([...ALL, "--runtime-dir", "compiled", "--trackers", "linear, jira,github,gitea,gitlab"]);
  assertSameAsCommitted(join(box.root, "compiled"));
});

Deno.test("generation defaults to the configured runtime and the projects' trackers", async () => {
  await using box = new Sandbox();
  box.writeConfig({ agent_runtime: "copilot" });
  box.writeProject({ name: "app", path: box.root }, { issue_tracker: { provider: "linear", project_key: "APP" } });
  assert.match(
    await box.pabloOk([GENERATE]),
    /^\+ ~\/\.pablo\/runtime\/copilot\/agents\/pablo-ci-analyst\.agent\.md$/m,
  );
  assert.deepEqual(listFolder(box.data("runtime")).map(({ name }) => name), ["copilot"]);
  const analyst = Deno.readTextFileSync(box.data("runtime/copilot/agents/pablo-task-analyst.agent.md"));
  assert.deepEqual(analyst.match(/^### .*/gm), ["### Linear", "### GitHub"]);
  assert.match(await box.pabloOk([GENERATE]), /^= \d+ unchanged$/);
});

Deno.test("--check exits 1 naming each stale, missing and leftover file, until they are regenerated", async () => {
  await using box = new Sandbox();
  const args = [GENERATE, "--runtime", "claude-code"];
  const extra = box.write(box.data("templates/skills/extra.md.hbs"), "---\ndescription: Helps.\n---\nHelp.");
  await box.pabloOk(args);
  removePath(extra);
  removePath(box.data("runtime/claude/agents.json"));
  box.write(box.data("runtime/claude/agents/pablo-ci-analyst.md"), "edited");
  const own = box.write(box.data("runtime/claude/agents/mine.md"), "mine");

  const { code, stdout, stderr } = await box.pablo([...args, "--check"]);
  assert.equal(code, 1);
  assert.deepEqual(stdout.split("\n").slice(0, -2), [
    "missing  ~/.pablo/runtime/claude/agents.json",
    "stale    ~/.pablo/runtime/claude/agents/pablo-ci-analyst.md",
    "leftover ~/.pablo/runtime/claude/skills/extra/SKILL.md",
  ]);
  assert.match(stderr, /^pablo: The generated files are out of date/);

  assert.match((await box.pablo(args)).stderr, /pablo-ci-analyst\.md" was edited by hand/);
  const { files } = await box.pabloJson([...args, "--check", "--format=json"]);
  assert.deepEqual([...new Set(files.map(({ status }) => status))], ["unchanged"]);
  assert.equal(Deno.readTextFileSync(own), "mine");
});

Deno.test("a broken template exits 1 with its file and line, and leaves the output whole", async () => {
  await using box = new Sandbox();
  await box.pabloOk(ALL);
  const part = box.write(box.data("templates/agents/shared/housekeeping.body.md"), "Be brief.\n{{SIGNATURE}}\n");
  const { code, stdout, stderr } = await box.pablo(ALL);
  assert.deepEqual([code, stdout], [1, ""]);
  assert.equal(stderr.split("\n")[0], `pablo: ${part}:2: unknown placeholder "{{SIGNATURE}}"`);
  assertSameAsCommitted(box.data("runtime"));
});

Deno.test("--agents-dir generates a team's own agents, with no home folder", async () => {
  await using box = new Sandbox();
  delete box.env.HOME;
  box.write(
    join(box.root, "team/reviewer.md.hbs"),
    "---\ndescription: x\n{{SHARED_FRONTMATTER:analysts}}\n---\nReview.",
  );
  await box.pabloOk([...ALL, "--agents-dir", "team", "--output-dir", "out"]);
  const agents = JSON.parse(Deno.readTextFileSync(join(box.root, "out/claude/agents.json")));
  assert.deepEqual(Object.entries(agents).map(([name, { prompt }]) => [name, prompt]), [["pablo-reviewer", "Review."]]);
});

Deno.test("several processes can generate into one folder at once", async () => {
  await using box = new Sandbox();
  const runs = await Promise.all(Array.from({ length: 6 }, () => box.pablo(ALL)));
  assert.deepEqual(runs.map(({ code, stderr }) => [code, stderr]), Array(6).fill([0, ""]));
  assertSameAsCommitted(box.data("runtime"));
});

Deno.test("bad flags are refused before anything is written", async () => {
  await using box = new Sandbox();
  box.write(join(box.root, "file"), "");
  for (
    const [flags, exitCode, message] of [
      [["--runtime", "cursor"], 2, /Choose from opencode/],
      [["--trackers", "trello"], 2, /Choose from github/],
      [["--output-dir", ""], 2, /--output-dir takes a folder/],
      [["--output-dir", "a", "--runtime-dir", "b"], 2, /name different folders/],
      [["--agents-dir", "nowhere"], 1, /Cannot read agent templates from ".*nowhere"/],
      [["--output-dir", "file"], 1, /Cannot write to ".*file\/opencode": Not a directory/],
    ]
  ) {
    const { code, stderr } = await box.pablo([GENERATE, ...flags]);
    assert.match(stderr, message);
    assert.equal(code, exitCode);
  }
  assert.deepEqual(listFolder(box.home), []);
});

Deno.test("--agents-dir leaves PABLO's installed agents as they are, whatever profiles it holds", async () => {
  await using box = new Sandbox();
  await box.pabloOk(ALL);
  const installed = () => Deno.readTextFileSync(box.data("runtime/claude/agents/pablo-ci-analyst.md"));
  const before = installed();
  box.write(join(box.root, "team/shared/analysts.frontmatter.md"), "permissions: []");
  box.write(join(box.root, "team/mine.md.hbs"), "---\ndescription: x\n{{SHARED_FRONTMATTER:analysts}}\n---\nGo.");
  for (const flags of [[], ["--output-dir", box.data("runtime")]]) {
    await box.pabloOk([...ALL, "--agents-dir", "team", ...flags]);
    assert.equal(installed(), before);
    assert.match(Deno.readTextFileSync(box.data("runtime/claude/agents/pablo-mine.md")), /Go\./);
  }
});
