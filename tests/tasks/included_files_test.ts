import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { sha256 } from "../../src/platform/sha256.ts";
import { fingerprintOf } from "../../src/tasks/start/included_files.ts";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("a file that is read in pieces has the fingerprint of its whole content, as stored records do", async () => {
  await using box = new Sandbox();
  const path = join(box.root, "dev.db");
  for (const size of [0, 1, 2 ** 18, 1_000_001]) {
    const content = randomBytes(size);
    Deno.writeFileSync(path, content);
    assert.equal(fingerprintOf(path), sha256(content));
  }
});
