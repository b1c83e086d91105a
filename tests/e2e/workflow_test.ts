import assert from "node:assert/strict";
import { join } from "node:path";
import { parse } from "yaml";
import { inCheckout } from "../../scripts/checkout.ts";
import { readText } from "../../src/platform/files.ts";
import { VERSION } from "../../src/platform/version.ts";
import { useOfflineDeno } from "../support/installation.ts";
import { needs, Sandbox } from "../support/sandbox.ts";

const WORKFLOWS = ["ci", "release"].map((name) => inCheckout(`.github/workflows/${name}.yml`));

Deno.test("actionlint accepts the workflows", needs("actionlint", "shellcheck"), async () => {
  await using box = new Sandbox();
  box.useTool("actionlint");
  box.useTool("shellcheck");
  assert.equal(await box.succeed(["actionlint", ...WORKFLOWS], { cwd: inCheckout() }), "");
});

Deno.test("a release holds the very assets that the installer and the update ask for", () => {
  const built = parse(readText(WORKFLOWS[1])).jobs.build.strategy.matrix.include.map(({ asset }) => asset).sort();
  assert.equal(built.length, 4);
  for (const file of ["scripts/install.sh", "src/install/releases.ts"]) {
    assert.deepEqual(readText(inCheckout(file)).match(/pablo-(linux|macos)-\w+/g).sort(), built);
  }
});

Deno.test("stamping gives the installer and the program one address, and refuses a tag of another version", async () => {
  await using box = new Sandbox();
  const copy = join(box.root, "checkout");
  Deno.mkdirSync(copy);
  await box.succeed([
    "cp",
    "-R",
    ...["scripts", "src", "deno.json", "deno.lock"].map((name) => inCheckout(name)),
    copy,
  ]);
  await useOfflineDeno(box);
  const deno = (...args) => box.run([Deno.execPath(), "run", "--allow-all", ...args], { cwd: copy });
  const address = "https://example.com/acme/pablo/releases";
  assert.match((await deno("scripts/stamp_release.ts", address, "v0.0.1")).stderr, /the version in deno.json is/);
  assert.equal((await deno("scripts/stamp_release.ts", address, VERSION)).code, 0);
  assert.ok(readText(join(copy, "scripts/install.sh")).includes(`  RELEASES_URL='${address}'\n`));
  const show = 'import { releasesAddress } from "./src/install/releases.ts"; console.log(releasesAddress({ env: {} }))';
  assert.equal((await deno(box.write(join(copy, "show.ts"), show))).stdout, `${address}\n`);
});
