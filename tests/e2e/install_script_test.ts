import assert from "node:assert/strict";
import { join } from "node:path";
import { inCheckout } from "../../scripts/checkout.ts";
import { listFolder, readText } from "../../src/platform/files.ts";
import { scriptAs, serveReleases } from "../support/installation.ts";
import { needs, Sandbox } from "../support/sandbox.ts";

const SCRIPT = Deno.readTextFileSync(inCheckout("scripts/install.sh"));

function runInstaller(box, args = [], { script = SCRIPT, env = {} } = {}) {
  return box.run(["bash", "-s", "--", ...args], { stdin: script, env: { BASH_COMPAT: "3.2", ...env } });
}

const calls = (box) => readText(join(box.env.TMPDIR, "calls"));

async function assertRefused(box, args, message, options?) {
  const { code, stderr } = await runInstaller(box, args, options);
  assert.notEqual(code, 0);
  assert.match(stderr, message);
  assert.deepEqual([calls(box), listFolder(box.home)], [null, []]);
}

Deno.test("the installer hands its flags and the exit code over to the release it fetched", needs("curl"), async () => {
  await using box = new Sandbox();
  const releases = serveReleases(box);
  releases.publish("v1.1.0", scriptAs("v1.1.0", "exit 3"));
  releases.publish("v1.2.0", scriptAs("v1.2.0"));
  assert.equal((await runInstaller(box, ["--model", "a/b $c", "--port=9000", "--without-web", "-n"])).code, 0);
  assert.equal((await runInstaller(box, ["--version", "1.1.0"])).code, 3);
  assert.deepEqual(calls(box).trim().split("\n"), [
    "v1.2.0 system:install --guided --model=a/b $c --port=9000 --without-web",
    "v1.1.0 system:install --guided",
  ]);
  assert.deepEqual(listFolder(box.home), []);
});

Deno.test("the installer picks the asset of each system, also from a plain file server", needs("curl"), async () => {
  await using box = new Sandbox();
  const releases = serveReleases(box);
  box.env.PABLO_RELEASES_URL = `${releases.origin}/plain/`;
  releases.files.set("/plain/latest", "v2.0.0\r\n");
  const systems = {
    "Linux aarch64": "pablo-linux-aarch64",
    "Linux x86_64": "pablo-linux-x86_64",
    "Darwin arm64": "pablo-macos-arm64",
    "Darwin x86_64": "pablo-macos-x86_64",
  };
  const pretend = (system) => box.standIn("uname", `set -- "$1" ${system}; [ "$1" = -s ] && echo "$2" || echo "$3"`);
  pretend("FreeBSD amd64");
  await assertRefused(box, [], /Cannot install on "FreeBSD amd64"/);
  for (const [system, asset] of Object.entries(systems)) {
    pretend(system);
    releases.publish("v2.0.0", scriptAs("v2.0.0", `echo ${asset}`), { asset });
    for (const [path, body] of [...releases.files]) releases.files.set(path.replace("/releases/", "/plain/"), body);
    assert.equal((await runInstaller(box)).stdout, `${asset}\n`);
    for (const path of [...releases.files.keys()]) if (path.includes("/download/")) releases.files.delete(path);
  }
});

Deno.test("a wrong checksum, a cut download or a missing release installs nothing", needs("curl"), async () => {
  await using box = new Sandbox();
  const releases = serveReleases(box);
  await assertRefused(box, [], /Cannot download ".*latest"/);
  const good = scriptAs("v1.0.0");
  releases.publish("v1.0.0", good, { served: scriptAs("v1.0.0", "# altered") });
  await assertRefused(box, [], /checksum is wrong/);
  releases.publish("v1.0.0", good, { served: good.slice(0, -5) });
  await assertRefused(box, [], /checksum is wrong/);
  const brokenOff = new ReadableStream({
    start: (stream) => stream.enqueue(good.slice(0, 20)),
    pull: (stream) => stream.error(new Error("The test cuts this download off")),
  });
  releases.publish("v1.0.0", good, { served: brokenOff });
  await assertRefused(box, [], /Cannot download|checksum is wrong/);
  releases.publish("v1.0.0", good, { asset: "something-else" });
  await assertRefused(box, [], /does not list it/);
  releases.publish("v1.0.0", scriptAs("v0.9.0"));
  await assertRefused(box, [], /does not answer as PABLO v1.0.0/);
  await assertRefused(box, ["--version", "v9.9.9"], /Cannot download/);
  await assertRefused(box, ["--version", "../x"], /is not a tag/);
});

Deno.test("an installer that was cut off at any line does nothing", needs("curl"), async () => {
  await using box = new Sandbox();
  serveReleases(box).publish("v1.0.0", scriptAs("v1.0.0"));
  const lines = SCRIPT.trimEnd().split("\n");
  const cuts = `for n in $(seq ${lines.length - 1}); do head -n "$n" "$0" | bash 2>/dev/null; done; true`;
  assert.equal(await box.succeed(["sh", "-c", cuts, inCheckout("scripts/install.sh")]), "");
  assert.deepEqual([calls(box), listFolder(box.home)], [null, []]);
  assert.equal((await runInstaller(box)).code, 0);
  assert.ok(calls(box));
});

Deno.test("the installer explains a missing address, a bad flag and a repository it cannot clone", async () => {
  await using box = new Sandbox();
  const script = SCRIPT.replace(/RELEASES_URL='.*'/, "RELEASES_URL=''");
  await assertRefused(box, [], /no release address\n.*--from-source/, { script });
  await assertRefused(box, ["--nope"], /Unknown option "--nope"/);
  await assertRefused(box, ["--runtime"], /--runtime needs a value/);
  await assertRefused(box, ["--model", "--without-web"], /--model needs a value/);
  Deno.symlinkSync(Deno.execPath(), join(box.bin, "deno"));
  await assertRefused(box, ["--from-source", join(box.root, "absent")], /Cannot clone/);
  assert.match((await runInstaller(box, ["--help"])).stdout, /--from-source <git url>/);
});

Deno.test(
  "the shell scripts pass shellcheck, and use nothing that came after bash 3.2",
  needs("shellcheck"),
  async () => {
    await using box = new Sandbox();
    box.useTool("shellcheck");
    const scripts = ["scripts/install.sh", "src/install/completion/pablo.bash"].map((path) => inCheckout(path));
    await box.succeed(["shellcheck", "--shell=bash", ...scripts]);
    const sinceBash4 =
      /\b(mapfile|readarray|coproc)\b|(declare|local) -[Agnlu]|\$\{\w+(,|\^|@)|\[-\d+\]|&>>|\|&|;&|\[ -v /;
    for (const script of scripts) assert.doesNotMatch(readText(script), sinceBash4);
  },
);
