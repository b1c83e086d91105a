import assert from "node:assert/strict";
import { Ajv } from "ajv";
import { effectiveFile, explainConfig } from "../../src/config/explain_config.ts";
import { configJsonSchema } from "../../src/config/json_schema.ts";
import { Sandbox } from "../support/sandbox.ts";

const compile = (kind) => new Ajv({ strict: false }).compile(JSON.parse(JSON.stringify(configJsonSchema(kind))));

Deno.test("a JSON Schema validator accepts what PABLO renders, and refuses the usual slips", async () => {
  await using box = new Sandbox();
  box.writeProject({ name: "shop", path: "/srv/shop" }, { agents: { allow_commands: { analysts: "make" } } });
  const project = effectiveFile(explainConfig(box.host(), "shop"));
  const global = effectiveFile(explainConfig(box.host()));
  const accepts = compile();
  const models = { work: "a/b", personal: { default: "a/b", "ci-analyst": "a/c" } };
  for (const file of [project, global, null, { models }, { ...project, name: 7, ci: { ignore_checks: "x" } }]) {
    assert.ok(accepts(file), JSON.stringify(accepts.errors));
  }
  const slips = [
    { ...project, type: "hobby" },
    { ...project, repo: { path: "/srv/shop" } },
    { ...project, dashboard_port: 80 },
    { ...project, models: { default: "a/b" } },
    { sync: { stratgy: "merge" } },
    { sync: { auto_apply: 3 } },
    { sync: { interval_minutes: 0 } },
    { dispatch: { tick_minutes: 7 } },
    { hooks: { states: ["merged"] } },
  ];
  for (const file of slips) assert.ok(!accepts(file), JSON.stringify(file));
  assert.deepEqual([project, global].map((file) => compile("project")(file)), [true, false]);
});
