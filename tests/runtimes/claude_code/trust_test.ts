import assert from "node:assert/strict";
import { join } from "node:path";
import { missingTrust } from "../../../src/runtimes/claude_code/trust.ts";
import { Sandbox } from "../../support/sandbox.ts";

Deno.test("a linked worktree is trusted when its main checkout is", async () => {
  await using box = new Sandbox();
  const [top, linked] = [join(box.root, "shop"), join(box.root, "linked")];
  await box.git(box.root, "init", "--quiet", top);
  await box.commit(top, { "README.md": "# Shop\n" });
  await box.git(top, "worktree", "add", "--quiet", linked);
  assert.ok(missingTrust(box.host(), linked)[0].remedy.includes(top));

  box.write(join(box.home, ".claude.json"), JSON.stringify({ projects: { [top]: { hasTrustDialogAccepted: true } } }));
  assert.deepEqual([top, linked].flatMap((folder) => missingTrust(box.host(), folder)), []);
});
