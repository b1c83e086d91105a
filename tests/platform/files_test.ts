import assert from "node:assert/strict";
import { join } from "node:path";
import { writeFileAtomically } from "../../src/platform/atomic_file.ts";
import { listFolder, readText } from "../../src/platform/files.ts";
import { acquireLock, isLocked, tryLock } from "../../src/platform/lock.ts";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("writeFileAtomically keeps a chain of links and the file's mode", async () => {
  await using box = new Sandbox();
  const real = box.write(join(box.root, "dotfiles/real"), "old", 0o600);
  Deno.symlinkSync(real, join(box.root, "middle"));
  Deno.symlinkSync("middle", join(box.root, "link"));
  writeFileAtomically(join(box.root, "link"), "new");
  assert.equal(readText(real), "new");
  assert.equal(Deno.statSync(real).mode & 0o777, 0o600);
  assert.equal(Deno.readLinkSync(join(box.root, "link")), "middle");
  assert.deepEqual(listFolder(join(box.root, "dotfiles")).map(({ name }) => name), ["real"]);
});

Deno.test("writeFileAtomically names the file that it cannot write", async () => {
  await using box = new Sandbox();
  const blocked = join(box.write(join(box.root, "file"), ""), "below");
  assert.throws(() => writeFileAtomically(blocked, "text"), /Cannot write ".*file\/below"/);
});

Deno.test("a lock excludes others until it is disposed of, and names its holder", async () => {
  await using box = new Sandbox();
  const path = join(box.root, "locks/task.lock");
  {
    using _lock = await acquireLock(box.host(), path, 0);
    assert.equal(isLocked(path), true);
    assert.equal(await tryLock(box.host(), path), null);
    await assert.rejects(acquireLock(box.host(), path, 20), new RegExp(`held by {"pid":${Deno.pid}`));
  }
  assert.equal(isLocked(path), false);
});
