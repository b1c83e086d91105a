import assert from "node:assert/strict";
import { join } from "node:path";
import { pathExists, readText } from "../../../src/platform/files.ts";
import { isLocked } from "../../../src/platform/lock.ts";
import { trustWorktree } from "../../../src/runtimes/claude_code/trust_worktree.ts";
import { eventually, Sandbox } from "../../support/sandbox.ts";

const TRUSTED = { hasTrustDialogAccepted: true };

Deno.test("five launches at once keep the other keys, the mode and a chain of links", async () => {
  await using box = new Sandbox();
  const before = {
    userID: "名",
    projects: { "/w/0": { history: [1] }, "/other": { allowedTools: [] } },
    theme: "dark",
  };
  const real = box.write(join(box.root, "dotfiles/claude.json"), JSON.stringify(before), 0o600);
  const links = [join(box.root, "link"), join(box.home, ".claude.json")];
  Deno.symlinkSync(real, links[0]);
  Deno.symlinkSync(links[0], links[1]);
  await Promise.all([0, 1, 2, 3, 4].map((index) => trustWorktree(box.host(), `/w/${index}`)));
  const added = Object.fromEntries([1, 2, 3, 4].map((index) => [`/w/${index}`, TRUSTED]));
  const projects = { ...before.projects, ...added, "/w/0": { history: [1], ...TRUSTED } };
  assert.deepEqual(JSON.parse(readText(real)), { ...before, projects });
  assert.deepEqual(links.map((link) => Deno.lstatSync(link).isSymlink), [true, true]);
  assert.equal(Deno.statSync(real).mode & 0o777, 0o600);
});

Deno.test("what Claude Code writes while it holds its own lock is kept", async () => {
  await using box = new Sandbox();
  const path = box.write(join(box.home, ".claude.json"), "{}");
  Deno.mkdirSync(`${path}.lock`);
  const trusting = trustWorktree(box.host(), "/w");
  await eventually("the launch to begin", () => isLocked(box.data("agents/trust.lock")));
  box.write(path, '{"numStartups":2}');
  Deno.removeSync(`${path}.lock`);
  await trusting;
  assert.deepEqual(JSON.parse(readText(path)), { numStartups: 2, projects: { "/w": TRUSTED } });
  assert.ok(!pathExists(`${path}.lock`));
});

Deno.test("a state file that cannot be parsed is never rewritten", async () => {
  await using box = new Sandbox();
  for (const text of ['{"userID":"cut', "", "[]", '{"projects":[]}']) {
    const path = box.write(join(box.home, ".claude.json"), text);
    await assert.rejects(trustWorktree(box.host(), "/w"), /cannot be parsed/);
    assert.equal(readText(path), text);
  }
});

Deno.test("a new state file is private, and lies in CLAUDE_CONFIG_DIR when that is set", async () => {
  await using box = new Sandbox();
  box.env.CLAUDE_CONFIG_DIR = box.root;
  await trustWorktree(box.host(), "/w");
  assert.equal(Deno.statSync(join(box.root, ".claude.json")).mode & 0o777, 0o600);
  assert.ok(!pathExists(join(box.home, ".claude.json")));
});
