import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { setGlobalSettings, setProjectSetting } from "../../src/config/edit_config.ts";
import { loadConfig } from "../../src/config/load_config.ts";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("setGlobalSettings creates the file, and repeating it changes nothing", async () => {
  await using box = new Sandbox();
  const values = { agent_runtime: "copilot", "sync.interval_minutes": 720, "ci.ignore_checks": ["approval"] };
  assert.equal(setGlobalSettings(box.host(), values), "created");
  assert.equal(setGlobalSettings(box.host(), values), "unchanged");
  assert.equal(
    Deno.readTextFileSync(box.data("config.yaml")),
    "agent_runtime: copilot\nsync:\n  interval_minutes: 720\nci:\n  ignore_checks: [approval]\n",
  );
});

Deno.test("an edit changes one value, and keeps the link, mode, line ends, comments and spellings", async () => {
  await using box = new Sandbox();
  const text =
    "# Mine\r\nbranch_prefix: 007 # odd\r\n\r\nSync:\r\n    Strategy: Rebase # why\r\n    auto_apply: yes\r\n";
  const real = box.write(join(box.home, "dotfiles/pablo.yaml"), text, 0o600);
  Deno.mkdirSync(box.data());
  Deno.symlinkSync(real, box.data("config.yaml"));
  assert.equal(setGlobalSettings(box.host(), { "sync.auto_apply": true, "sync.strategy": "merge" }), "updated");
  assert.equal(Deno.readTextFileSync(real), text.replace("Rebase", "merge"));
  assert.equal(Deno.readLinkSync(box.data("config.yaml")), real);
  assert.equal(Deno.statSync(real).mode & 0o777, 0o600);
});

Deno.test("an edit finds a dotted key, unsets with null, and extends a file that holds only comments", async () => {
  await using box = new Sandbox();
  const edited = (text, values) => {
    box.write(box.data("config.yaml"), text);
    setGlobalSettings(box.host(), values);
    return Deno.readTextFileSync(box.data("config.yaml"));
  };
  assert.equal(edited("prune.keep_days: 3\n", { "prune.keep_days": 4 }), "prune.keep_days: 4\n");
  assert.equal(edited("default_model: a/b # old\n", { default_model: null }), "default_model: null # old\n");
  assert.match(edited("# Notes\n", { dashboard_port: 80 }), /^# Notes\n+dashboard_port: 80\n$/);
  assert.equal(edited("dashboard_port: x\n", { dashboard_port: 80 }), "dashboard_port: 80\n");
});

Deno.test("an edit that would be wrong, or would reach other keys, leaves the file as it was", async () => {
  await using box = new Sandbox();
  const cases = [
    ["a: [\n", { dashboard_port: 80 }, /invalid YAML/],
    ["# Mine\n", { shell_completion: false, dashboard_port: 0 }, /from 1 to 65535/],
    ["# Mine\n", { name: "shop" }, /no such key/],
    ["prune: {keep_days: &n 3}\ndashboard_port: *n\n", { "prune.keep_days": 4 }, /alias/],
  ];
  for (const [text, values, message] of cases) {
    box.write(box.data("config.yaml"), text);
    assert.throws(() => setGlobalSettings(box.host(), values), message);
    assert.equal(Deno.readTextFileSync(box.data("config.yaml")), text);
  }
});

Deno.test("any text given to setProjectSetting is read back as it was given", async () => {
  await using box = new Sandbox();
  const file = box.writeProject({ name: "shop", path: "/srv/shop" });
  const pieces = fc.constantFrom("null", "~", "007", "\n", "“", "”", ..." #:-!*&'\"[{|>%@é\\");
  const texts = fc.string({ unit: pieces, maxLength: 5 }).map((text) => text.trim()).filter(Boolean);
  const property = fc.asyncProperty(texts, async (text) => {
    setProjectSetting({ file }, "hooks.command", text);
    assert.equal((await loadConfig(box.host())).project("shop").hooks.command, text);
  });
  await fc.assert(property, { seed: 1, numRuns: 100, examples: [["null"], ["“x”"]] });
});
