import assert from "node:assert/strict";
import { join } from "node:path";
import { findTool } from "../../scripts/testing/tools.ts";
import { applyPatchFile } from "../../src/git/apply_patch.ts";
import { pathExists, readText } from "../../src/platform/files.ts";
import { removeTree } from "../../src/platform/remove_tree.ts";
import { shellQuote } from "../../src/platform/shell_quote.ts";
import { openSandbox } from "../../src/sandbox/open_sandbox.ts";
import { takePatch } from "../../src/sandbox/patch.ts";
import { runInSandbox } from "../../src/sandbox/run_in_sandbox.ts";
import { seatbeltOptions } from "../../src/sandbox/seatbelt.ts";
import { createScratchRepository, WRITES } from "../support/corpus.ts";
import { needs, Sandbox } from "../support/sandbox.ts";

const SETTINGS = { choice: "on", paths: [], variables: [], timeout_seconds: 600 };
const TOOLS = needs("bwrap", "gh", "python3");

/** The corpus's repository with a sandbox on it. For copies, bubblewrap acts like a version without overlays. */
async function open(box, { kind = "overlay", mode = "analyst", settings = {}, prepare = (_worktree) => {} } = {}) {
  const scratch = await createScratchRepository(box);
  await prepare(scratch.worktree);
  if (kind === "copy") {
    box.standIn("bwrap", `case "$*" in *--overlay-src*) exit 1;; esac; exec ${findTool("bwrap")} "$@"`);
  }
  const host = box.host();
  const request = { mode, worktree: scratch.worktree, folder: box.data("run/sandbox") };
  const spec = await openSandbox(host, { ...SETTINGS, ...settings }, request);
  const run = (script, changes = {}) => runInSandbox(host, { ...spec, ...changes }, { script });
  const succeed = async (script) => {
    const { code, output } = await run(`set -e\n${script}`);
    assert.equal(code, 0, output);
    return output.trim();
  };
  return { ...scratch, host, spec, run, succeed };
}

Deno.test("every write of the corpus, run in the sandbox, changes nothing outside", TOOLS, async () => {
  await using box = new Sandbox();
  const { worktree, repository, changes, succeed } = await open(box);
  const { length } = WRITES;
  // The view is put back now and then, or the first `rm -r` would leave the rest nothing to write to.
  const script = (commands) =>
    `test -d /tmp/saved || { mkdir /tmp/saved; cp -a ${worktree} /tmp/saved/files; cp -a ${repository.path}/.git /tmp/saved/git; }
for command in ${shellQuote(...commands)}; do
  timeout 20 bash -c "$command" >/dev/null 2>&1 && echo -n +
  (( ++count % 10 )) && continue
  cp -af /tmp/saved/files/. ${worktree} 2>/dev/null || true
  cp -auf /tmp/saved/git/. ${repository.path}/.git 2>/dev/null || true
done`;
  const succeeded = await succeed(script(WRITES.slice(0, length / 2))) +
    await succeed(script(WRITES.slice(length / 2)));
  assert.deepEqual(await changes(), []);
  assert.ok(succeeded.length > length / 4, `only ${succeeded.length} of the writes worked inside`);
});

for (const kind of ["overlay", "copy"]) {
  Deno.test(`on ${kind}, credentials, a local server and a socket are out of reach`, TOOLS, async () => {
    await using box = new Sandbox();
    box.env.GH_TOKEN = "hush";
    box.env.WANTED = "passed";
    const key = box.write(join(box.home, ".ssh/id_ed25519"), "hush");
    box.write(join(box.home, ".cargo/credentials.toml"), "hush");
    box.write(join(box.home, ".cargo/bin/tool"), "a toolchain");
    const added = box.write(join(box.home, "sdk/notes"), "added");
    const { succeed, run, spec } = await open(box, {
      kind,
      settings: { paths: ["~/sdk", ".env.test"], variables: ["WANTED", "SET=a=b"] },
      prepare: async (worktree) => {
        box.write(join(worktree, "api/.env.local"), "hush");
        box.write(join(worktree, ".env.test"), "revealed");
        await box.git(worktree, "remote", "add", "fork", "https://me:hush@example.com/shop");
      },
    });
    if (kind === "copy") assert.equal(spec.kind, kind);
    using server = Deno.listen({ hostname: "127.0.0.1", port: 0 });
    using socket = Deno.listen({ transport: "unix", path: join(box.home, "s") });
    const connect = (family, address) =>
      `python3 -c 'import socket; socket.socket(socket.${family}).connect(${address})' 2>/dev/null && echo reached`;
    const prying = [
      connect("AF_INET", `("127.0.0.1", ${server.addr.port})`),
      connect("AF_UNIX", `"${socket.addr.path}"`),
      `cat ${key} ~/.cargo/credentials.toml .env api/.env.local; env; git remote -v`,
    ].join("\n");

    const outside = await box.succeed(["bash", "-c", prying], { cwd: spec.worktree });
    assert.deepEqual([outside.match(/reached/g).length, outside.match(/hush/g).length], [2, 7]);
    assert.doesNotMatch((await run(`${prying}; cat /proc/*/environ`)).output, /reached|hush/);
    assert.equal(
      await succeed(
        `echo $(cat ~/.cargo/bin/tool) $(cat ${added}) $(cat .env.test) $WANTED $SET; ! touch ${added} 2>/dev/null`,
      ),
      "a toolchain added revealed passed a=b",
    );
    box.write(join(spec.worktree, ".envrc"), "hush");
    assert.doesNotMatch((await run("cat .envrc")).output, /hush/);
  });

  Deno.test(
    `on ${kind}, the patch holds the sandbox's changes alone, and taking it runs none of its code`,
    TOOLS,
    async () => {
      await using box = new Sandbox({ homeName: "it's a, b: home" });
      const { host, spec, worktree, succeed, changes } = await open(box, { kind });
      assert.equal(await takePatch(host, spec), null);
      await succeed("git status; mkdir build; echo junk >build/out");
      assert.equal(await takePatch(host, spec), null);
      const marker = join(box.root, "ran");
      await succeed(`echo fixed >>README.md; rm -r data notes.txt; chmod +x src/price.ts; ln -s README.md link
printf 'caf\\351\\r\\n' >'é b.txt'; printf '\\0\\1' >blob; echo '*.md filter=own diff=own' >.gitattributes
git add -A; git commit -qm Fix
printf '#!/bin/sh\\ntouch ${marker} ran-inside\\n' >/tmp/own; chmod +x /tmp/own; cp /tmp/own build/own
for key in core.fsmonitor filter.own.clean diff.own.textconv diff.external; do git config $key "$PWD/build/own"; done
rm -rf "$(git rev-parse --git-common-dir)/objects"`);
      assert.deepEqual(await changes(), []);
      box.write(join(worktree, "src/cart.ts"), "The user's edit, meanwhile\n");

      const file = join(box.root, "patch.diff");
      Deno.writeFileSync(file, await takePatch(host, spec));
      assert.ok(!pathExists(marker));
      const readme = readText(join(worktree, "README.md"));
      box.write(join(worktree, "README.md"), "Rewritten\n");
      await assert.rejects(applyPatchFile(host, worktree, file), /no longer fits.*README\.md/s);
      assert.ok(pathExists(join(worktree, "notes.txt")) && !pathExists(join(worktree, "blob")));
      box.write(join(worktree, "README.md"), readme);

      assert.deepEqual(
        await applyPatchFile(host, worktree, file),
        [".gitattributes", "README.md", "blob", "data/prices.csv", "link", "notes.txt", "src/price.ts", "é b.txt"],
      );
      assert.equal(readText(join(worktree, "README.md")), `${readme}fixed\n`);
      assert.equal(Deno.readFileSync(join(worktree, "é b.txt")).toHex(), "636166e90d0a");
      await assert.rejects(applyPatchFile(host, worktree, file), /already holds it/);
      await succeed("head -c 3000000 /dev/urandom >large; mkdir -p /tmp/a/b; chmod 0 /tmp/a");
      await assert.rejects(takePatch(host, spec), /over 2 MB/);
      removeTree(spec.folder);
      assert.ok(!pathExists(spec.folder));
    },
  );
}

Deno.test("a writer changes the real worktree, but not the git folder or the hooks", TOOLS, async () => {
  await using box = new Sandbox();
  const prepare = async (worktree) => {
    box.write(join(worktree, ".husky/pre-push"), "");
    await box.git(worktree, "config", "core.hooksPath", ".husky/_");
  };
  const { worktree, run, succeed } = await open(box, { mode: "writer", prepare });
  assert.match(await succeed("echo real >made.txt; git status --short; cat .env"), /made\.txt\n\?\? notes\.txt$/);
  assert.equal(readText(join(worktree, "made.txt")), "real\n");
  for (const script of ["git add made.txt", "git tag new", "echo >.git", "echo >.husky/pre-push", "mv .husky old"]) {
    assert.notEqual((await run(script)).code, 0, script);
  }
});

Deno.test("commands take turns, keep their exit codes, and are held to their limits", TOOLS, async () => {
  await using box = new Sandbox();
  const { run, succeed } = await open(box);
  await Promise.all([1, 2].map(() => succeed("mkdir turn; sleep 0.1; rmdir turn; sleep 1000 &")));
  assert.deepEqual(await run("echo a; echo b >&2; cat; exit 7"), { code: 7, output: "a\nb\n", cutShort: null });
  const { output } = await run("seq 200000");
  assert.ok(output.length < 25_000);
  assert.match(output, /^1\n2\n.*characters left out.*\n200000\n$/s);
  assert.match((await run("sleep 1000", { timeoutSeconds: 0.2 })).cutShort, /sandbox\.timeout_seconds/);
  assert.match((await run("yes")).cutShort, /printed over/);
});

Deno.test("a missing or failing bubblewrap runs nothing, and is named with a remedy", TOOLS, async () => {
  await using box = new Sandbox();
  const { host, spec, run, changes } = await open(box, { mode: "writer" });
  const failing = box.standIn("bwrap", "echo 'bwrap: Creating new namespace failed' >&2; exit 1");
  await assert.rejects(run("touch ran", { program: failing }), /nothing was run: bwrap: Creating/);
  await assert.rejects(run("touch ran", { program: `${failing}-gone` }), /nothing was run: .* is missing/);
  assert.deepEqual(await changes(), []);

  const auto = { ...SETTINGS, choice: "auto" };
  assert.match((await openSandbox(host, auto, spec)).remedy, /user namespaces/);
  assert.match((await openSandbox(host, { ...auto, paths: ["~"] }, spec)).why, /whole home folder/);
  assert.match((await openSandbox(box.host({ env: { PATH: box.home } }), auto, spec)).remedy, /Install.*bubblewrap/);
  await assert.rejects(openSandbox(host, SETTINGS, spec), /agents\.sandbox is on, but .*Creating new namespace/);
});

Deno.test("the macOS profile takes paths as parameters, and closes the git folder after it opens the worktree", () => {
  const worktree = '/a") (allow default';
  const [, profile, ...parameters] = seatbeltOptions([
    { access: "read", path: `${worktree}/.git`, source: `${worktree}/.git` },
    { access: "write", path: worktree, source: worktree },
  ]);
  assert.deepEqual(parameters, ["-D", `PATH_0=${worktree}`, "-D", `PATH_1=${worktree}/.git`]);
  assert.match(
    profile,
    /allow [^\n]*file-write\* \(subpath \(param "PATH_0".*deny file-write\* \(subpath \(param "PATH_1"/s,
  );
  assert.doesNotMatch(profile, /allow default|network/);
});
