import assert from "node:assert/strict";
import { join } from "node:path";
import { pathExists, readText } from "../../src/platform/files.ts";
import { closeMergedTask, closeTask } from "../../src/tasks/close/close_task.ts";
import { openScene } from "../support/sync_scene.ts";

Deno.test("a merge runs the teardown, and after it has failed only a close runs it again", async () => {
  await using scene = await openScene({
    main: `save down.sh 'echo ran >>"$HOME/runs"; test -e "$HOME/mended"'`,
    project: { teardown_script: "down.sh" },
  });
  const { box, worktree } = scene;
  const merge = async () => await closeMergedTask(await scene.context(), scene.task(), await scene.tip());
  const failure = "its teardown script failed (exit code 1)";
  assert.deepEqual([await merge(), await merge(), pathExists(worktree)], [failure, failure, true]);
  box.write(join(box.home, "mended"), "");
  await closeTask(await scene.context(), scene.task());
  assert.deepEqual([readText(join(box.home, "runs")), pathExists(worktree)], ["ran\nran\n", false]);
});
