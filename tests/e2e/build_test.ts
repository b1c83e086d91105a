import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { tryExecutable } from "../../scripts/build/trial.ts";
import { inCheckout } from "../../scripts/checkout.ts";
import { listFolder, readText } from "../../src/platform/files.ts";
import { shellQuote } from "../../src/platform/shell_quote.ts";
import { VERSION } from "../../src/platform/version.ts";
import { buildAs, installed, useOfflineDeno, useReadyTools } from "../support/installation.ts";
import { eventually, PABLO, Sandbox } from "../support/sandbox.ts";

const namesIn = (folder) => listFolder(folder).map(({ name }) => name);

Deno.test("a compiled binary that does not work fails a release, and is otherwise replaced by a portable one", async () => {
  await using box = new Sandbox();
  await useOfflineDeno(box);
  const output = box.write(join(box.root, "dist/pablo"), "the build before");
  // On Deno itself as its base, `deno compile` accepts the bundle and makes an executable that is still only Deno.
  const options = { cwd: inCheckout(), env: { DENORT_BIN: Deno.execPath() } };
  const build = (...flags) => box.run(["deno", "task", "build", "--output", output, ...flags], options);

  const release = await build("--release");
  assert.match(release.stderr, /failed its trial. Its version gave "deno /);
  assert.deepEqual([release.code, readText(output)], [1, "the build before"]);

  const ordinary = await build();
  assert.match(ordinary.stderr, /Notice: building the portable executable instead.*failed its trial/);
  box.env.XDG_CACHE_HOME = join(box.root, "cache");
  assert.equal(await box.succeed([output, "--version"]), `pablo ${VERSION}`);
  assert.deepEqual([ordinary.code, namesIn(dirname(output))], [0, ["pablo"]]);
});

const FAULTS = [
  ["generates nothing", "system:generate-agents) exit 0", /A generation gave ""/],
  ["allows everything", `internal:guard) echo '{"permissionDecision":"allow"}'; exit`, /The verdict on a write gave/],
  ["fails its runs", 'internal:run) echo "exit 3" >"$HOME/startup.sh"', /A supervised run gave ".*code 3/],
];

for (const [fault, branch, message] of FAULTS) {
  Deno.test(`the trial refuses an executable that ${fault}`, async () => {
    await using box = new Sandbox();
    const real = `XDG_CACHE_HOME=${shellQuote(box.env.XDG_CACHE_HOME)} PABLO_SHIM=$0 exec ${shellQuote(PABLO)} "$@"`;
    await assert.rejects(tryExecutable(box.standIn("pablo", `case $1 in ${branch} ;; esac\n${real}`)), message);
  });
}

Deno.test("a portable build removes the unpacked copies that are neither running nor installed", async () => {
  await using box = new Sandbox();
  useReadyTools(box);
  box.env.XDG_CACHE_HOME = join(box.root, "cache");
  const portable = await buildAs(box, "v99.0.0");
  const header = new TextDecoder().decode(portable.subarray(0, 2000));
  const hashAt = header.search(/(?<=\/pablo\/)[0-9a-f]{16}/);
  // The same code under another hash is another build.
  const build = (digit) => {
    portable.fill(digit.charCodeAt(0), hashAt, hashAt + 16);
    return box.write(join(box.root, `build-${digit}`), portable, 0o755);
  };
  const copies = () => namesIn(join(box.env.XDG_CACHE_HOME, "pablo")).map((name) => name[0]).sort().join("");
  box.write(join(box.env.XDG_CACHE_HOME, "pablo/notes.txt"), "Not a build");

  await box.succeed([build("a"), "system:install", "--backend=headless", "--without-scheduler"]);
  {
    await using _running = box.spawn([build("b"), "system:dispatch", "--watch"]);
    await eventually("the watcher", () => readText(box.data("stamps/watch.health")));
    await box.succeed([build("c"), "--version"]);
    assert.equal(copies(), "abcn");
    await box.succeed([build("d"), "--version"]);
    assert.equal(copies(), "abdn");
  }
  await box.succeed([installed(box), "system:prune", "--dry-run"]);
  assert.equal(copies(), "abdn");
  assert.match(await box.succeed([installed(box), "system:prune"]), /Removed 2 items/);
  assert.equal(copies(), "an");
  await box.succeed([build("d"), "system:install"]);
  assert.equal(copies(), "dn");
});
