import assert from "node:assert/strict";
import { listFolder } from "../../src/platform/files.ts";
import { newTask } from "../../src/tasks/task_codec.ts";
import { deleteTask, listTasks, readTask, saveTask, withTask, withTaskIfPresent } from "../../src/tasks/task_store.ts";
import { Sandbox } from "../support/sandbox.ts";

const taskOn = (branch) => newTask({ project: "shop", branch, worktree_path: `/w/${branch}` }, new Date());

Deno.test("branches that share a file name keep their own records, whichever is closed first", async () => {
  await using box = new Sandbox();
  const host = box.host();
  const [slashed, underscored] = [taskOn("a/b"), taskOn("a__b")];
  saveTask(host, slashed);
  assert.equal(readTask(host, underscored), null);
  saveTask(host, underscored);
  assert.match(
    listFolder(box.data("state/shop")).map(({ name }) => name).join(" "),
    /^a__b\.json a__b~[0-9a-f]{8}\.json$/,
  );
  deleteTask(host, slashed);
  assert.equal(readTask(host, slashed), null);
  assert.equal(readTask(host, underscored).worktree_path, "/w/a__b");
});

Deno.test("changes made at once under the task's lock are all kept", async () => {
  await using box = new Sandbox();
  const host = box.host();
  const id = { ...taskOn("hat"), handled_reviews: [] };
  saveTask(host, id);
  await Promise.all(["a", "b", "c"].map((review) =>
    withTask(host, id, async (task) => {
      await new Promise((resolve) => setTimeout(resolve));
      saveTask(host, { ...task, handled_reviews: [...task.handled_reviews, review] });
    })
  ));
  assert.deepEqual(readTask(host, id).handled_reviews.sort(), ["a", "b", "c"]);
});

Deno.test("a state or a rewrite note that cannot be read is kept, and its task is left alone", async () => {
  await using box = new Sandbox();
  const host = box.host();
  for (const later of [{ state: "later" }, { state_before_waiting: "later" }, { rewrite: { strategy: "later" } }]) {
    const [[field, value]] = Object.entries(later);
    const file = box.write(box.data("state/shop/hat.json"), JSON.stringify({ ...taskOn("hat"), ...later }));
    const [task] = listTasks(host);
    assert.match(box.warnings.pop(), new RegExp(`"hat" is left alone: this release cannot read its "${field}"`));
    assert.equal(await withTaskIfPresent(host, task, assert.fail), null);
    await assert.rejects(withTask(host, task, assert.fail), /Update PABLO, or correct .*hat.json/);
    saveTask(host, task);
    assert.deepEqual(JSON.parse(Deno.readTextFileSync(file))[field], value);
  }
});
