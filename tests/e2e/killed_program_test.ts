import assert from "node:assert/strict";
import { join } from "node:path";
import { pathExists } from "../../src/platform/files.ts";
import { needs } from "../support/sandbox.ts";
import { openShop } from "../support/shop.ts";

Deno.test("a git that is killed is a failure, and not an empty answer", needs("gh"), async () => {
  await using shop = await openShop();
  const { box } = shop;
  const { branch, worktree_path: worktree } = await shop.start("Tidy the footer", "--no-analyst");
  const notes = box.write(join(worktree, "notes.txt"), "Not committed\n");
  box.standIn("git", 'case " $* " in *" status "*) kill -KILL $$ ;; esac; exec /usr/bin/git "$@"');
  const { code, stderr } = await box.pablo(["task:close", branch]);
  assert.equal(code, 1);
  assert.match(stderr, /137/);
  assert.ok(pathExists(notes));
});
