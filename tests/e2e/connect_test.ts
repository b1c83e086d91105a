import assert from "node:assert/strict";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { pathExists } from "../../src/platform/files.ts";
import { installed, snapshot, useReadyTools } from "../support/installation.ts";
import { openMcp } from "../support/mcp_client.ts";
import { PABLO, Sandbox } from "../support/sandbox.ts";
import { useNoScheduler } from "../support/service_managers.ts";

const APPLICATIONS = Deno.build.os === "darwin" ? "Library/Application Support" : ".config";
const PLACES = {
  "opencode": ".config/opencode/skill/pablo-task",
  "claude-code": ".claude/skills/pablo-task",
  "copilot": ".copilot/skills/pablo-task",
  "codex": ".agents/skills/pablo-task",
  "gemini": ".gemini/skills/pablo-task",
  "claude-desktop": `${APPLICATIONS}/Claude/claude_desktop_config.json`,
  "cursor": ".cursor/mcp.json",
  "vscode": `${APPLICATIONS}/Code/User/mcp.json`,
};

const placeOf = (box, harness) => join(box.home, PLACES[harness]);
const read = (path) => Deno.readTextFileSync(path);
const statuses = async (box) =>
  Object.fromEntries((await box.pabloJson(["connect", "--format=json"])).harnesses.map((h) => [h.harness, h.status]));
const allAre = (status) => Object.fromEntries(Object.keys(PLACES).map((harness) => [harness, status]));

Deno.test("each harness gets exactly one path, and uninstalling takes them all away", async () => {
  await using box = new Sandbox({ homeName: "my 100% home" });
  // Uninstalling removes the unpacked build, which the other tests would otherwise share.
  box.env.XDG_CACHE_HOME = join(box.root, "cache");
  useNoScheduler(box);
  assert.match(
    await box.pabloOk(["connect"]),
    /^codex +CLI and skill +not connected +~\/\.agents\/skills\/pablo-task$/m,
  );
  for (const harness of Object.keys(PLACES)) await box.pabloOk(["connect", harness]);
  assert.deepEqual(await statuses(box), allAre("connected"));
  const files = Object.entries(snapshot(box.home, { except: [".pablo"] })).filter(([, kind]) => kind !== "folder");
  assert.deepEqual(files.map(([path]) => path).sort(), Object.values(PLACES).sort());
  for (const harness of Object.keys(PLACES).slice(0, 5)) {
    assert.match(read(join(placeOf(box, harness), "SKILL.md")), /^name: pablo-task$[^]*`pablo session-start` first/m);
  }

  // As a desktop application starts it: from the root folder, with only what the entry says.
  const { command, args, env, type } = JSON.parse(read(placeOf(box, "vscode"))).servers.pablo;
  assert.equal(type, "stdio");
  assert.deepEqual(await (await openMcp(box, { command, args, env, cwd: "/" })).json("task_list"), { tasks: [] });

  await box.pabloOk(["system:uninstall"]);
  assert.deepEqual(snapshot(box.home, { except: [".pablo"] }), {});
});

Deno.test("a dry run writes nothing, repeating changes nothing, and removing restores the file", async () => {
  await using box = new Sandbox();
  const original =
    '\uFEFF{\r\n\t// mine\r\n\t"servers": {\r\n\t\t"docs": { "url": "https://example.com" }, // keep\r\n\t},\r\n}';
  const dotfile = box.write(join(box.home, "dotfiles/mcp.json"), original, 0o600);
  Deno.mkdirSync(join(placeOf(box, "vscode"), ".."), { recursive: true });
  Deno.symlinkSync(dotfile, placeOf(box, "vscode"));
  const changesNothing = async (args, pattern) => {
    const before = snapshot(box.home, { times: true });
    assert.match(await box.pabloOk(["connect", ...args]), pattern);
    assert.deepEqual(snapshot(box.home, { times: true }), before);
  };
  for (const harness of ["codex", "vscode"]) {
    await changesNothing([harness, "--dry-run"], /^[+~] ~\/.*\n.*nothing was written/);
    await box.pabloOk(["connect", harness]);
    await changesNothing([harness], /nothing to change/);
    await changesNothing([harness, "--remove", "--dry-run"], /nothing was written/);
  }
  assert.deepEqual(Object.keys(parse(read(dotfile)).servers), ["pablo", "docs"]);
  for (const harness of ["codex", "vscode"]) await box.pabloOk(["connect", harness, "--remove"]);
  assert.deepEqual([read(dotfile), Deno.statSync(dotfile).mode & 0o777], [original, 0o600]);
  assert.deepEqual(await statuses(box), allAre("not-connected"));
});

Deno.test("what is unparsable or not PABLO's is neither replaced nor removed", async () => {
  await using box = new Sandbox();
  box.write(join(placeOf(box, "gemini"), "SKILL.md"), "My own");
  box.write(placeOf(box, "cursor"), '{"mcpServers": {"pablo": {"command": "npx", "args": ["pablo-paints"]}}}');
  box.write(placeOf(box, "vscode"), '{\n"servers": {');
  box.write(placeOf(box, "claude-desktop"), '{"mcpServers": []}');
  const before = snapshot(box.home, { times: true });
  const refusals = [
    [["gemini"], 1, /pablo-task" is not PABLO's/],
    [["cursor"], 1, /the server "pablo" in .* is not PABLO's/],
    [["vscode"], 1, /Cannot read .*mcp\.json": close brace expected on line 2\nMend the file/],
    [["vscode", "--remove"], 1, /Cannot read/],
    [["claude-desktop"], 1, /"mcpServers" is not an object/],
    [["--remove"], 2, /need a harness/],
  ];
  for (const [args, exitCode, pattern] of refusals) {
    const { code, stderr } = await box.pablo(["connect", ...args]);
    assert.match(stderr, pattern);
    assert.equal(code, exitCode);
  }
  for (const name of ["gemini", "cursor"]) assert.match(await box.pabloOk(["connect", name, "--remove"]), /nothing to/);
  assert.deepEqual(snapshot(box.home, { times: true }), before);
});

Deno.test("an entry that the user has tuned keeps its settings, and only a lost executable is mended", async () => {
  await using box = new Sandbox();
  const entry = (command) =>
    `{"mcpServers": {"tasks": {"command": ${
      JSON.stringify(command)
    }, /* all */ "args": ["mcp", "serve", "--toolset=full"]}}}`;
  const file = box.write(placeOf(box, "cursor"), entry("/gone/pablo"));
  assert.match(await box.pabloOk(["connect"]), /cursor +MCP server +broken.*\n.*not there\. Run: pablo connect cursor/);
  await box.pabloOk(["connect", "cursor"]);
  assert.equal(read(file), entry(PABLO));
});

Deno.test("an entry that is switched off is not taken for a connection", async () => {
  await using box = new Sandbox();
  const off = JSON.stringify({ mcpServers: { pablo: { command: PABLO, args: ["mcp", "serve"], disabled: true } } });
  const file = box.write(placeOf(box, "cursor"), off);
  const { code, stderr } = await box.pablo(["connect", "cursor"]);
  assert.deepEqual([code, read(file)], [1, off]);
  assert.match(stderr, /is switched off/);
});

Deno.test("the doctor warns of two paths, and installing respects what connect did", async () => {
  await using box = new Sandbox();
  useNoScheduler(box);
  useReadyTools(box);
  await box.pabloOk(["connect", "codex"]);
  box.write(join(placeOf(box, "codex"), "SKILL.md"), "An earlier release's");
  await box.pabloOk(["system:install", "--backend", "headless"]);
  assert.match(read(join(placeOf(box, "codex"), "SKILL.md")), /^name: pablo-task$/m);
  const finding = async () =>
    (await box.pabloJson(["doctor", "--json"])).checks.filter(({ group }) => group === "harnesses")
      .map(({ status, message }) => `${status}: ${message}`).join("\n");

  const server = { command: installed(box), args: ["mcp", "serve"] };
  box.write(join(box.home, ".claude.json"), JSON.stringify({ mcpServers: { pablo: server } }));
  assert.match(
    await finding(),
    /^warn: Claude Code: .* the skill ~\/\.claude\/skills\/pablo-task and .* in ~\/\.claude\.json$/,
  );

  await box.pabloOk(["connect", "claude-code", "--remove"]);
  await box.pabloOk(["system:install"]);
  assert.equal(pathExists(placeOf(box, "claude-code")), false);
  assert.equal(await finding(), "ok: one each for Claude Code, Codex CLI");
});
