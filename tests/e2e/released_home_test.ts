// The fixtures were written by the build of 95e87bc. They must never be written again by a later one.
import assert from "node:assert/strict";
import { inCheckout } from "../../scripts/checkout.ts";
import { STATE_NAMES } from "../../src/domain/state_name.ts";
import { readJson, readText } from "../../src/platform/files.ts";
import { useReadyTools } from "../support/installation.ts";
import { layOutHome, offersOf } from "../support/release_offers.ts";
import { needs, Sandbox } from "../support/sandbox.ts";
import { needsSystemd, useSystemd } from "../support/service_managers.ts";

const fixture = (name) => inCheckout("tests/fixtures/release_1", name);
const HOME = readJson(fixture("home.json"));

async function assertOpensWhole(box) {
  const listing = await box.pablo(["task:list", "--format=json"]);
  const { tasks } = JSON.parse(listing.stdout);
  assert.deepEqual(tasks.map(({ state }) => state).sort(), [...STATE_NAMES].sort());
  for (const { branch } of tasks) {
    const stored = JSON.parse(HOME[`.pablo/state/shop/${branch}.json`].replaceAll("@ROOT@", box.root));
    const { worktree_path: _, ...fields } = stored;
    assert.partialDeepStrictEqual(readJson(box.data(`state/shop/${branch}.json`)), fields);
    assert.partialDeepStrictEqual(await box.pabloJson(["task:info", branch]), fields);
  }
  assert.match(await box.pabloOk(["task:plan", "shop-in-progress"]), /The plan\./);
  assert.match(await box.pabloOk(["task:history", "shop-draft"]), /in-progress.*draft/s);
  assert.match(await box.pabloOk(["stats", "--days=0"]), /task-analyst/);
}

function releasedBox() {
  const box = new Sandbox();
  useReadyTools(box);
  return box;
}

Deno.test(
  "the first release's home folder opens whole, and all that it offered is still offered",
  needs("gh", "rg"),
  async () => {
    await using box = releasedBox();
    layOutHome(box, HOME);
    await assertOpensWhole(box);
    const offered = new Set(await offersOf(box));
    const promised = readText(fixture("offers.txt")).trimEnd().split("\n");
    assert.deepEqual(promised.filter((line) => !offered.has(line)), []);
  },
);

Deno.test("the first release's backup is restored whole", async () => {
  await using box = releasedBox();
  await box.pabloOk(["archive:restore", fixture("backup.tar.gz"), "--yes", "--skip-worktrees", "--skip-ade"]);
  await assertOpensWhole(box);
});

Deno.test(
  "installing over the first release keeps its data and its timer, and adds the watcher",
  needsSystemd(),
  async () => {
    await using box = releasedBox();
    layOutHome(box, HOME);
    useSystemd(box);
    await box.pabloOk(["system:install"]);
    const units = [...Deno.readDirSync(`${box.home}/.config/systemd/user`)].map(({ name }) => name);
    const before = Object.keys(HOME).filter((path) => path.startsWith(".config/")).map((path) =>
      path.split("/").at(-1)
    );
    assert.deepEqual(before.filter((name) => !units.includes(name)), []);
    assert.ok(units.some((name) => name.includes("watch")), units.join());
    await assertOpensWhole(box);
  },
);
