import assert from "node:assert/strict";
import { join } from "node:path";
import { inCheckout } from "../../scripts/checkout.ts";
import { listFolder, pathExists, readText } from "../../src/platform/files.ts";
import { eventually, needs, Sandbox } from "../support/sandbox.ts";

async function assertNothingIsLeft(box) {
  assert.deepEqual(listFolder(box.env.TMPDIR), []);
  const { stdout } = await box.run(["ps", "-eww", "-o", "args="]);
  assert.ok(!stdout.includes(box.env.TMPDIR), stdout);
}

Deno.test("the demo takes a task to its merge, and touches nothing of the user's", needs("bwrap"), async () => {
  await using box = new Sandbox({ homeName: "it's home" });
  const touched = join(box.root, "touched");
  const env = { PABLO_SHIM: box.standIn("gh", `echo >'${touched}'`), PABLO_STATE_DIR: touched, GIT_DIR: touched };
  box.write(join(box.home, ".gitconfig"), "not a git configuration");
  box.write(box.data("config.yaml"), "not: [a configuration");

  const tour = await box.pabloOk(["demo", "--trace", "traces/demo.jsonl"], { env });
  assert.match(tour, /Simulated: GitHub, the model/);
  assert.match(tour, /Started shop-45.*draft → ci-red.*## Fix plan.*git push.*refused: .*→ approved.*merged; closed/s);
  assert.match(tour, /\+ ~\/\.pablo\/runtime\/claude\/agents\/pablo-ci-analyst\.md/);
  assert.match(tour, /## Proposed patch.*\+ +printf .\$%d\.%02d.*Applied ci-analyst's patch/s);
  assert.ok(!pathExists(touched));
  assert.deepEqual(listFolder(box.data()).map(({ name }) => name), ["config.yaml"]);
  await assertNothingIsLeft(box);

  const events = readText(join(box.root, "traces/demo.jsonl")).trim().split("\n").map((line) => JSON.parse(line));
  const tools = events.filter(({ type }) => type === "tool_finished").map(({ tool, status }) => `${tool} ${status}`);
  assert.deepEqual(tools, [
    "grep completed",
    "read completed",
    "shell failed",
    "shell completed",
    "read completed",
    "shell refused",
  ]);
  assert.ok(events.every((event) => !("content" in event)));
  assert.equal((await box.pablo(["demo", "--trace", "traces/demo.jsonl"])).code, 2);
});

Deno.test("the demo also runs from source, and cleans up after Ctrl-C", async () => {
  await using box = new Sandbox();
  const { denoDir } = JSON.parse(new TextDecoder().decode(
    (await new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).output()).stdout,
  ));
  const fromSource = [
    Deno.execPath(),
    "run",
    "--allow-all",
    "--config",
    inCheckout("deno.json"),
    inCheckout("src/main.ts"),
  ];
  const child = box.spawn([...fromSource, "demo", "--trace=trace", "--capture-content"], {
    env: { DENO_DIR: denoDir },
  });
  let shown = "";
  const reading = child.stdout.pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write: (text) => void (shown += text) }));
  await eventually("the first plan", () => shown.includes("Action plan"));
  child.kill("SIGINT");
  const [{ code }, stderr] = await Promise.all([child.status, new Response(child.stderr).text(), reading]);
  assert.equal(code, 130, stderr);
  assert.match(readText(join(box.root, "trace")), /1205 cents shows as/);
  await assertNothingIsLeft(box);
});
