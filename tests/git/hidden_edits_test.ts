import assert from "node:assert/strict";
import { join } from "node:path";
import { changedFiles } from "../../src/git/worktree_status.ts";
import { readText } from "../../src/platform/files.ts";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("one git process finds the edits among any number of files marked assume-unchanged", async () => {
  await using box = new Sandbox();
  const names = Array.from({ length: 50 }, (_, index) => `file "${index}"`);
  const { path } = await box.createRepository("shop", Object.fromEntries(names.map((name) => [name, name])));
  await box.git(path, "update-index", "--assume-unchanged", ...names);
  box.write(join(path, names[7]), "edited");
  const calls = join(box.root, "git-calls");
  box.standIn("git", `echo "$*" >>'${calls}'; PATH=/usr/bin:/bin exec git "$@"`);
  assert.deepEqual(await changedFiles(box.host(), path), [{ path: names[7], kind: "modified" }]);
  assert.equal(readText(calls).match(/hash-object/g).length, 1);
});
