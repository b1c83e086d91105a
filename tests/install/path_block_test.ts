import * as fc from "fast-check";
import assert from "node:assert/strict";
import { join } from "node:path";
import { addToPath, removeFromPath } from "../../src/install/path_block.ts";
import { listFolder, pathExists, readText } from "../../src/platform/files.ts";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("the PATH block is added once, and removing it gives back the file's very bytes", async () => {
  await using box = new Sandbox();
  const file = join(box.home, ".bashrc");
  const piece = fc.constantFrom(0x0a, 0x0d, 0x23, 0x61, 0xe9, 0xff, 0x24);
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 6 }), (bytes) => {
      Deno.writeFileSync(file, Uint8Array.from(bytes));
      assert.equal(addToPath(box.host(), "linux").changes[0].kind, "updated");
      assert.equal(addToPath(box.host(), "linux").changes[0].kind, "unchanged");
      removeFromPath(box.host());
      assert.deepEqual([...Deno.readFileSync(file)], bytes);
    }),
    { seed: 7, numRuns: 40 },
  );
});

Deno.test("a shell that reads the block twice has the folder on PATH once", async () => {
  await using box = new Sandbox({ homeName: "it's $my 100% home" });
  addToPath(box.host(), "linux");
  const path = await box.succeed(["sh", "-c", '. "$HOME/.bashrc"; . "$HOME/.bashrc"; printf %s "$PATH"']);
  assert.equal(path, `${box.home}/.local/bin:${box.env.PATH}`);
});

Deno.test("removing the block keeps the user's lines around it apart, and a linked file linked", async () => {
  await using box = new Sandbox();
  const real = box.write(join(box.root, "dotfiles/bashrc"), "before");
  Deno.symlinkSync(real, join(box.home, ".bashrc"));
  addToPath(box.host(), "linux");
  Deno.writeTextFileSync(real, "after\n", { append: true });
  removeFromPath(box.host());
  assert.equal(readText(real), "before\nafter\n");
  assert.equal(Deno.readLinkSync(join(box.home, ".bashrc")), real);
});

Deno.test("a block that lost its end marker never takes the user's lines with it", async () => {
  await using box = new Sandbox();
  const text = "# >>> pablo >>>\nalias keep=me\n";
  const file = box.write(join(box.home, ".bashrc"), text);
  addToPath(box.host(), "linux");
  removeFromPath(box.host());
  assert.equal(readText(file), text);
});

Deno.test("each shell gets the file that it reads, and macOS's ~/.profile is not hidden by a new one", async () => {
  await using box = new Sandbox();
  const fileFor = (env, platform) =>
    addToPath(box.host({ env: { ...box.env, ...env } }), platform).changes[0]?.path.slice(box.home.length + 1);
  assert.equal(fileFor({ SHELL: "/bin/zsh" }, "darwin"), ".zshrc");
  assert.equal(fileFor({ SHELL: "/bin/zsh", ZDOTDIR: join(box.home, "z") }, "linux"), "z/.zshrc");
  assert.equal(fileFor({ SHELL: "/usr/bin/fish" }, "linux"), ".config/fish/conf.d/pablo.fish");
  box.write(join(box.home, ".profile"), "");
  assert.equal(fileFor({}, "darwin"), ".profile");
  assert.equal(pathExists(join(box.home, ".bash_profile")), false);
  Deno.removeSync(join(box.home, ".profile"));
  assert.equal(fileFor({}, "darwin"), ".bash_profile");
});

Deno.test("nothing is written for an unknown shell", async () => {
  await using box = new Sandbox();
  const hostWith = (env) => box.host({ env: { ...box.env, ...env } });
  assert.deepEqual(addToPath(hostWith({ SHELL: "/bin/tcsh", PATH: `/bin:${box.home}/.local/bin/` }), "linux"), {
    changes: [],
    notes: [],
  });
  assert.deepEqual(addToPath(hostWith({ SHELL: "/bin/tcsh" }), "linux").notes, [
    `Add ${box.home}/.local/bin to your PATH.`,
  ]);
  assert.deepEqual(listFolder(box.home), []);
});
