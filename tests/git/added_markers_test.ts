import assert from "node:assert/strict";
import { filesWithAddedMarkers } from "../../src/git/added_markers.ts";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("only markers that no side had count, in files marked as binary and with CRLF too", async () => {
  await using box = new Sandbox();
  const conflict = "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n";
  const { path } = await box.createRepository("shop", { ".gitattributes": "*.lock binary\n" });
  const theirs = await box.commit(path, { "fixture.txt": conflict, "guide.md": "Heading\n=======\n" });
  const merged = await box.commit(path, {
    "my deps.lock": conflict,
    "é.txt": "a\r\n=======\r\n",
    "fine.txt": "<< a\n",
  });
  const marked = await filesWithAddedMarkers(box.host(), path, merged, [`${theirs}~`, theirs]);
  assert.deepEqual(marked, ["my deps.lock", "é.txt"]);
});
