import assert from "node:assert/strict";
import { join } from "node:path";
import { pathExists, readText, removePath } from "../../src/platform/files.ts";
import { tryLock } from "../../src/platform/lock.ts";
import { findProgram } from "../../src/platform/program.ts";
import { eventually, needs, PABLO } from "../support/sandbox.ts";
import { openShop } from "../support/shop.ts";

const HOOK = { hooks: { command: '[ "$PABLO_EVENT" != health ] || echo "$PABLO_DETAIL" >>"$HOME/health"' } };

async function openDispatchedShop() {
  const shop = await openShop({ config: HOOK });
  shop.box.standIn("opencode", "echo 2.2.5");
  const stamp = (name) => JSON.parse(readText(shop.box.data("stamps", name)) ?? "null");
  const hookLines = (count) =>
    eventually("the health hook", () => {
      const lines = readText(join(shop.box.home, "health"))?.trim().split("\n") ?? [];
      return lines.length >= count && lines;
    });
  return { ...shop, stamp, hookLines };
}

Deno.test(
  "a dispatch with nothing due starts no program, and one that finds the lock held does nothing",
  needs("gh"),
  async () => {
    await using shop = await openDispatchedShop();
    const { box, stamp } = shop;
    {
      using _held = await tryLock(box.host(), box.data("stamps/dispatch.lock"));
      await box.pabloOk(["system:dispatch"]);
      assert.equal(stamp("shop.poll"), null);
    }
    await box.pabloOk(["system:dispatch"]);
    assert.equal(new Set(["poll", "sync", "main"].map((job) => stamp(`shop.${job}`).ran_at)).size, 1);

    for (const name of ["git", "gh", "opencode"]) box.standIn(name, 'echo "$0" >>"$HOME/started"; exit 1');
    assert.equal(await box.pabloOk(["system:dispatch"]), "");
    assert.equal(pathExists(join(box.home, "started")), false);
    assert.equal(stamp("dispatch.health").outcome, "ok");
  },
);

Deno.test(
  "a failing project backs off and blocks no other, and the hook hears of it once each way",
  needs("gh"),
  async () => {
    await using shop = await openDispatchedShop();
    const { box, stamp, github } = shop;
    const harbor = await box.createRepository("harbor");
    box.writeProject(harbor);
    await shop.start("Hat", "--project", "harbor", "--no-analyst");
    box.write(box.data("projects/broken.yaml"), "name: [");

    for (const failures of [1, 2, 2]) {
      const { code, stdout } = await box.pablo(["system:dispatch"]);
      assert.equal(code, 1);
      assert.match(stdout, /broken\.yaml/);
      assert.equal(stamp("harbor.poll.health").consecutive_failures, failures);
    }
    assert.equal(stamp("harbor.poll"), null);
    assert.notEqual(stamp("shop.poll"), null);

    github.addRepository("acme/harbor", harbor);
    await box.pabloOk(["system:poll", "harbor"]);
    assert.deepEqual([stamp("harbor.poll.health").consecutive_failures, stamp("harbor.poll.health").failing_since], [
      0,
      null,
    ]);
    await eventually("the recovery", () => readText(join(box.home, "health"))?.includes("recovered"));
    const polls = (await shop.hookLines(2)).filter((line) => line.startsWith("poll"));
    assert.deepEqual(polls.map((line) => line.split(":")[0]), ["poll is failing", "poll has recovered"]);
  },
);

Deno.test("a logged-out gh, or an impossible backend, stops the run before any job", needs("gh"), async () => {
  await using shop = await openDispatchedShop();
  const { box, stamp, github } = shop;
  github.logOut();
  for (let run = 0; run < 2; run++) assert.equal((await box.pablo(["system:dispatch"])).code, 1);
  assert.deepEqual([stamp("dispatch.health").outcome, stamp("shop.poll")], ["preflight-failed", null]);
  assert.match((await box.pablo(["task:list"])).stderr, /dispatcher is not polling/);
  github.logIn();
  await box.pabloOk(["system:dispatch"]);
  assert.deepEqual((await shop.hookLines(2)).map((line) => line.split(":")[0]), [
    "the dispatcher is failing",
    "the dispatcher has recovered",
  ]);

  const env = { PABLO_AGENT_RUNTIME: "copilot", PABLO_AGENT_BACKEND: "openchamber" };
  assert.match((await box.pablo(["system:dispatch"], { env })).stderr, /OpenChamber/);
});

Deno.test("a killed dispatcher leaves no lock, whatever pid its file names", needs("gh"), async () => {
  await using shop = await openDispatchedShop();
  const { box, stamp } = shop;
  box.standIn("opencode", 'touch "$HOME/probing"; while [ -e "$HOME/probing" ]; do sleep 0.1; done');
  const killed = box.spawn([PABLO, "system:dispatch"]);
  await eventually("the tool check", () => pathExists(join(box.home, "probing")));
  killed.kill("SIGKILL");
  removePath(join(box.home, "probing"));
  await killed.output();

  const bystander = box.spawn(["sleep", "600"]);
  box.write(box.data("stamps/dispatch.lock"), JSON.stringify({ pid: bystander.pid }));
  box.standIn("opencode", "echo 2.2.5");
  const watching = box.spawn([PABLO, "system:dispatch", "--watch"]);
  await eventually("a whole run", () => stamp("dispatch.health").outcome === "ok");
  watching.kill("SIGINT");
  assert.equal((await watching.output()).code, 130);
  bystander.kill("SIGKILL");
  assert.equal((await bystander.output()).signal, "SIGKILL");
});

Deno.test("with dispatch.poll_concurrency at 1, projects take turns", needs("gh"), async () => {
  await using shop = await openShop({ config: { dispatch: { poll_concurrency: 1 } } });
  const { box, github } = shop;
  box.standIn("opencode", "echo 2.2.5");
  const harbor = await box.createRepository("harbor");
  github.addRepository("acme/harbor", harbor);
  box.writeProject(harbor);
  // Each fetch lasts long enough for another project's to begin beside it.
  const slowFetch =
    'case " $* " in *" fetch "*) printf "(" >>"$HOME/turns"; sleep 1; printf ")" >>"$HOME/turns" ;; esac';
  box.standIn("git", `${slowFetch}\nexec ${findProgram(box.host(), "git")} "$@"`);

  await box.pabloOk(["system:dispatch"]);

  assert.match(readText(join(box.home, "turns")), /^(\(\)){2,}$/);
});
