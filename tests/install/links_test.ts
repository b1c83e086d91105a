import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { placeLink, removeAllLinks, removeObsoleteLinks } from "../../src/install/links.ts";
import { listFolder } from "../../src/platform/files.ts";
import { Sandbox } from "../support/sandbox.ts";

function link(box, name, target) {
  const path = join(box.home, ".claude/agents", name);
  Deno.mkdirSync(dirname(path), { recursive: true });
  Deno.symlinkSync(target, path);
  return path;
}

const linkNames = (box) => listFolder(join(box.home, ".claude/agents")).map(({ name }) => name);

Deno.test("a link into a PABLO checkout is taken over, and anyone else's link is not", async () => {
  await using box = new Sandbox();
  const target = box.write(box.data("runtime/claude/agents/a.md"), "");
  box.write(join(box.root, "checkout/templates/skills/pablo-task.md.hbs"), "");
  const ours = link(box, "a.md", join(box.root, "checkout/generated/claude/agents/a.md"));
  const theirs = link(box, "b.md", join(box.root, "other/generated/claude/agents/a.md"));
  assert.equal(placeLink(box.host(), { path: ours, target }).kind, "updated");
  assert.equal(placeLink(box.host(), { path: theirs, target }).kind, "foreign");
  assert.equal(Deno.readLinkSync(ours), target);
  await removeAllLinks(box.host());
  assert.deepEqual(linkNames(box), ["b.md"]);
});

Deno.test("PABLO's dangling links and those under bare names go, and the user's agent of that name stays", async () => {
  await using box = new Sandbox();
  const target = box.write(box.data("runtime/claude/agents/pablo-ci-analyst.md"), "");
  link(box, "pablo-ci-analyst.md", target);
  link(box, "ci-analyst.md", target);
  link(box, "pablo-retired.md", box.data("runtime/claude/agents/pablo-retired.md"));
  box.write(join(box.home, ".claude/agents/task-analyst.md"), "mine");
  await removeObsoleteLinks(box.host(), "claude-code");
  assert.deepEqual(linkNames(box), ["pablo-ci-analyst.md", "task-analyst.md"]);
});
