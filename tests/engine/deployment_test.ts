import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { stringify } from "smol-toml";
import { endpointChoice, readCredentials } from "../../src/engine/credentials.ts";
import { loadDeployment, renderDeployment } from "../../src/engine/deployment/load_deployment.ts";
import { resolveEndpoint } from "../../src/engine/model/endpoint.ts";
import { Sandbox } from "../support/sandbox.ts";

const V = "schema_version = 1\n";
const SECRET = "sk-planted-0123456789";
const credential = (consumer, name = "TOKEN") =>
  `[credentials.c]\nconsumer = "${consumer}"\nsources = [{ kind = "environment", name = "${name}" }]\n`;

function load(box, files, request = {}) {
  for (const [name, text] of Object.entries(files)) box.write(join(box.root, "deploy", name), text);
  const file = join(box.root, "deploy", Object.keys(files)[0]);
  return loadDeployment(box.host(), { file, bindings: new Map(), flags: [], overridable: ["input"], ...request });
}

Deno.test("imports, the file, the profile and the flags apply in that order", async () => {
  await using box = new Sandbox();
  const deployment = load(box, {
    "a.toml": `\ufeff${V}imports = ["sub/b.toml"]\r\nprofile = "p"\r\noptions.limits.max_tool_calls = 2
      [profiles.p.options]
      model = { provider = "compatible", endpoint = "http://localhost:1/v1" }`,
    "sub/b.toml": `${V}${credential("provider.vercel")}[options]
      model = { provider = "vercel", id = "m", credential = "c" }
      limits = { max_tool_calls = 1, max_model_calls = 1 }
      skills.roots.constructor = { base = "source", path = "skills" }`,
  }, { flags: [{ flag: "max-model-calls", key: "limits.max_model_calls", value: 3 }] });
  const about = (key) =>
    deployment.values.filter((one) => one.key === `options.${key}`).map(Object.values)[0]?.slice(1);
  assert.deepEqual(
    ["model.id", "limits.max_tool_calls", "model.provider", "model.credential", "limits.max_model_calls"].map(about),
    [["m", "sub/b.toml"], [2, "a.toml"], ["compatible", "profile p of a.toml"], undefined, [3, "--max-model-calls"]],
  );
  assert.equal(deployment.locate(deployment.options.skills.roots.constructor), join(deployment.root, "sub/skills"));
});

Deno.test("a later layer changes a server's transport, and an effort for a budget", async () => {
  await using box = new Sandbox();
  const { options } = load(box, {
    "a.toml": `${V}${credential("mcp.environment")}[options]
      model.reasoning_effort = "high"
      mcp.servers.s = { transport = "stdio", command = "x", env = { T = "c" }, required = true }
      mcp.servers.same = { transport = "stdio", command = "x" }
      [profiles.p.options.mcp.servers]
      s = { transport = "http", url = "http://localhost:1/mcp" }
      same = { transport = "stdio" }`,
  }, { profile: "p", flags: [{ flag: "reasoning-budget-tokens", key: "model.reasoning_budget_tokens", value: 9 }] });
  const { s, same } = options.mcp.servers;
  assert.deepEqual([s.transport, s.required, same.command], ["http", true, "x"]);
  assert.deepEqual(options.model, { reasoning_budget_tokens: 9 });
});

Deno.test("a mistake is refused with its file and key, and a secret is not repeated", async () => {
  await using box = new Sandbox();
  const server = `${V}[options.mcp.servers.s]\n`;
  for (
    const [text, expected] of [
      ["", /schema_version in b.toml/],
      [`${V}[options.shell]\nenable = true`, /options.shell.enable in b.toml: no such key/],
      [`${V}[profiles.unused.options.shell]\nenabled = 1`, /profiles.unused.options.shell.enabled in b.toml/],
      [`${V}[options.otel]`, /options.otel in b.toml: .*not support/],
      [`${V}[[authority]]`, /authority in b.toml: .*not support/],
      [`${V}imports = ["a.toml"]`, /imports in b.toml: .*cycle/],
      [`${V}imports = ["../c.toml"]`, /imports in b.toml: .*outside/],
      [`${V}imports = ["typo.toml"]`, /imports in b.toml: there is no file .*typo.toml/],
      [`${V}[options]\nimports = []`, /options.imports in b.toml: it goes above/],
      [`${V}[profiles.p.model]`, /profiles.p.model in b.toml: .*it is profiles.p.options.model/],
      [`${V}options.run.workspace = "work"`, /workspace in b.toml: a path is a table, such as/],
      [`${V}options.model = "m"`, /model in b.toml: expected table, received string/],
      [`${V}options.model = { reasoning_effort = "low", reasoning_budget_tokens = 9 }`, /budget_tokens in b.toml/],
      [`${V}[options.mcp.policies]`, /policies in b.toml: .*double brackets/],
      [`${V}[[options.mcp.policies]]\ntools.allow = ["mcp/s/read"]`, /allow.0 in b.toml: a rule is a table/],
      [`${V}[[options.mcp.policies]]\ntools.allow = [{ value = "mcp/*", vlaue = 1 }]`, /vlaue in b.toml: no such key/],
      [`${server}transport = "sse"`, /transport in b.toml: expected 'stdio' \| 'http'/],
      [V + credential("mcp.headers", SECRET), /sources.0.name in b.toml: .*never a secret/],
      [`${V}profile = "x"`, /profile in b.toml/],
      [`${V}key = ${SECRET}`, /line 2 in b.toml/],
      [`${V}${credential("mcp.headers")}value = "${SECRET}"`, /credentials.c.value in b.toml: a secret/],
      [`${server}transport = "stdio"\ncommand = "x"\nenv.T = "${SECRET}"`, /servers.s.env.T in b.toml: .*secret/],
      [`${server}transport = "http"\nurl = "http://u:${SECRET}@localhost"`, /servers.s.url in b.toml: .*secret/],
      [`${server}transport = "stdio"`, /servers.s.command in b.toml: it is missing/],
      [`${server}transport = "stdio"\ncommand = "x"\nenv.T = "c"\n${credential("provider.vercel")}`, /consumer/],
      [`${V}options.run.workspace = { base = "binding", name = "w", path = "." }`, /workspace in b.toml: .*"w"/],
    ]
  ) {
    assert.throws(() => load(box, { "a.toml": `${V}imports = ["b.toml"]`, "b.toml": text }), (error) => {
      assert.match(error.message, expected);
      return error.exitCode === 2 && !`${error.message}${error.hint}`.includes(SECRET);
    }, text);
  }
});

Deno.test("a provider does not take another consumer's credential as its usual key", async () => {
  await using box = new Sandbox();
  const host = box.host({ env: { ...box.env, AI_GATEWAY_API_KEY: SECRET } });
  const plan = load(box, { "a.toml": V + credential("mcp.headers", "AI_GATEWAY_API_KEY") });
  const choice = endpointChoice(plan, readCredentials(host, plan));
  assert.throws(() => resolveEndpoint(host, choice), { code: "credential_unavailable" });
});

Deno.test("a rendered file has its source's fingerprint, and other settings have another", async () => {
  await using box = new Sandbox();
  const some = (fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true });
  const text = fc.string({ unit: fc.oneof(fc.constantFrom(..."\"'\\\n\r\t#."), fc.string({ unit: "binary" })) });
  const named = (value) => fc.dictionary(fc.constantFrom("a", "b-c", "base", "path"), value, { maxKeys: 2 });
  const path = fc.record({ base: fc.constantFrom("config", "source"), path: text });
  const rules = fc.array(fc.record({ id: text, value: fc.constantFrom("mcp/a/read", "mcp/*") }), { maxLength: 2 });
  const options = some({
    model: some({ id: text, provider: fc.constantFrom("vercel", "openrouter") }),
    run: some({ workspace: path }),
    shell: some({ enabled: fc.boolean() }),
    limits: some({ max_tool_calls: fc.oneof(fc.nat(), fc.constant("unlimited")) }),
    skills: some({ activate: fc.array(text), roots: named(path) }),
    mcp: some({
      servers: named(fc.record({ transport: fc.constant("stdio"), command: fc.constant("x"), args: fc.array(text) })),
      policies: fc.array(fc.record({ tools: some({ allow: rules, deny: rules }) }), { maxLength: 2 }),
    }),
  });
  fc.assert(
    fc.property(options, options, options, (own, imported, profile) => {
      const source = load(box, {
        "a.toml": stringify({ schema_version: 1, imports: ["sub/b.toml"], profile: "p", options: own }),
        "sub/b.toml": stringify({ schema_version: 1, options: imported, profiles: { p: { options: profile } } }),
      });
      const files = { "elsewhere/rendered.toml": renderDeployment(source) };
      const rendered = load(box, files);
      assert.deepEqual([rendered.fingerprint, rendered.settings], [source.fingerprint, source.settings]);
      const flags = [{ flag: "no-shell", key: "shell.enabled", value: !source.options.shell.enabled }];
      assert.notEqual(load(box, files, { flags }).fingerprint, source.fingerprint);
    }),
    { seed: 24, numRuns: 100 },
  );
});
