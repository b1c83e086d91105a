import assert from "node:assert/strict";
import { join } from "node:path";
import { resolveEndpoint } from "../../src/engine/model/endpoint.ts";
import { inspectProvider, probeProvider } from "../../src/engine/model/probe_provider.ts";
import { parseTraceContext } from "../../src/engine/trace_context.ts";
import { KEY } from "../support/builtin_runtime.ts";
import { Sandbox } from "../support/sandbox.ts";

const BOTH_KEYS = { AI_GATEWAY_API_KEY: "vercel-key", OPENROUTER_API_KEY: "openrouter-key" };
const VERCEL = ["https://ai-gateway.vercel.sh/v1", "vercel-key"];
const OPENROUTER = ["https://openrouter.ai/api/v1", "openrouter-key"];
const LOCAL = "http://localhost:1/v1";

Deno.test("resolveEndpoint sends a key only to the address that it was chosen for", async () => {
  await using box = new Sandbox();
  for (
    const [env, choice, expected] of [
      [BOTH_KEYS, {}, VERCEL],
      [{ OPENROUTER_API_KEY: "openrouter-key" }, {}, OPENROUTER],
      [{ ...BOTH_KEYS, PABLO_PROVIDER: "openrouter" }, {}, OPENROUTER],
      [{ ...BOTH_KEYS, PABLO_BASE_URL: LOCAL }, { model: "openrouter:a/b" }, OPENROUTER],
      [{ ...BOTH_KEYS, PABLO_BASE_URL: LOCAL }, { model: "qwen3:8b" }, [LOCAL, undefined]],
      [{ ...BOTH_KEYS, PABLO_PROVIDER: "vercel" }, { baseUrl: `${LOCAL}/chat/completions/` }, [LOCAL, undefined]],
      [{ ...BOTH_KEYS, PABLO_API_KEY: "own-key" }, { baseUrl: LOCAL }, [LOCAL, "own-key"]],
      [BOTH_KEYS, { baseUrl: LOCAL, provider: "openrouter" }, [LOCAL, "openrouter-key"]],
    ]
  ) {
    const endpoint = resolveEndpoint(box.host({ env }), choice);
    assert.deepEqual([endpoint.baseUrl, endpoint.keys.get(endpoint.keyVariable)], expected, JSON.stringify(choice));
    assert.doesNotMatch(Deno.inspect(endpoint), /-key/);
  }
});

Deno.test("resolveEndpoint reads a key file as editors and shells write it, over the environment", async () => {
  await using box = new Sandbox();
  const envFile = join(box.root, "keys");
  const utf16 = (text) => new Uint8Array(new Uint16Array([...text].map((letter) => letter.charCodeAt(0))).buffer);
  const utf8 = (text) => new TextEncoder().encode(text);
  for (
    const bytes of [
      utf8(`\uFEFFOPENROUTER_API_KEY=${KEY}\r\n`),
      utf8(`# mine\nexport OPENROUTER_API_KEY="${KEY}" # new`),
      utf8(`OPENROUTER_API_KEY = '${KEY}'\n`),
      utf16(`\uFEFFOPENROUTER_API_KEY=${KEY}\r\n`),
    ]
  ) {
    await Deno.writeFile(envFile, bytes);
    const { keys } = resolveEndpoint(box.host({ env: BOTH_KEYS }), { envFile, provider: "openrouter" });
    assert.equal(keys.get("OPENROUTER_API_KEY"), KEY);
    assert.equal(keys.redact(`${KEY} openrouter-key`), "[key withheld] [key withheld]");
  }
});

Deno.test("resolveEndpoint puts reasoning options in the fields that each server takes", async () => {
  await using box = new Sandbox();
  const fields = (choice) => resolveEndpoint(box.host({ env: BOTH_KEYS }), choice).reasoningFields;
  assert.deepEqual(fields({ reasoningEffort: "high" }), { reasoning: { effort: "high" } });
  assert.deepEqual(fields({ reasoningBudget: 2000 }), { reasoning: { max_tokens: 2000 } });
  assert.deepEqual(fields({ reasoningEffort: "low", baseUrl: LOCAL }), { reasoning_effort: "low" });
  assert.deepEqual(fields({ reasoningEffort: "provider_default" }), {});
});

Deno.test("resolveEndpoint names what is wrong, and never repeats a secret", async () => {
  await using box = new Sandbox();
  for (
    const [env, choice, code, message] of [
      [{}, {}, "credential_unavailable", /no provider's key/],
      [{ AI_GATEWAY_API_KEY: "secret" }, { provider: "openrouter" }, "credential_unavailable", /OPENROUTER_API_KEY/],
      [{ AI_GATEWAY_API_KEY: "secret\nmore" }, {}, "credential_unavailable", /holds a space/],
      [{ PABLO_PROVIDER: "other" }, {}, "invalid_configuration", /choose from vercel, openrouter/],
      [BOTH_KEYS, { envFile: "absent" }, "invalid_configuration", /"absent": No such file/],
      [BOTH_KEYS, { model: "openrouter:" }, "invalid_arguments", /takes an id/],
      [BOTH_KEYS, { model: "openrouter:a/b", provider: "vercel" }, "invalid_arguments", /--provider says vercel/],
      [{ ...BOTH_KEYS, PABLO_MODEL: "vercel:a/b" }, { baseUrl: LOCAL }, "invalid_arguments", /with --base-url/],
      [BOTH_KEYS, { baseUrl: "localhost:1" }, "invalid_arguments", /not an http/],
      [BOTH_KEYS, { baseUrl: "http://me:secret@localhost:1" }, "invalid_arguments", /a password/],
      [BOTH_KEYS, { reasoningEffort: "low", reasoningBudget: 1 }, "invalid_arguments", /together/],
      [BOTH_KEYS, { baseUrl: LOCAL, reasoningBudget: 1 }, "invalid_arguments", /no field for it/],
    ]
  ) {
    assert.throws(() => resolveEndpoint(box.host({ env }), choice), { code, message, exitCode: 2 });
    assert.doesNotMatch(JSON.stringify(inspectProvider(box.host({ env }), choice)), /secret|"ok":true/);
  }
});

Deno.test("probeProvider tells a good key from a bad one with one GET, and reports a server that is gone", async () => {
  await using box = new Sandbox();
  const requests = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, ({ method, url, headers }) => {
    requests.push(`${method} ${new URL(url).pathname}`);
    return new Response("{}", { status: headers.get("authorization") === `Bearer ${KEY}` ? 200 : 401 });
  });
  const choice = { provider: "openrouter", baseUrl: `http://127.0.0.1:${server.addr.port}/v1` };
  const probe = (key) => probeProvider(box.host({ env: { OPENROUTER_API_KEY: key } }), choice);
  const [good, bad] = [await probe(KEY), await probe("wrong")];
  await server.shutdown();
  assert.deepEqual([good.ok, bad.ok, bad.hint], [true, false, "Check OPENROUTER_API_KEY."]);
  assert.deepEqual(requests, ["GET /v1/key", "GET /v1/key"]);
  assert.match((await probe(KEY)).detail, /^Cannot reach/);
});

Deno.test("probeProvider does not take a web page for a provider", async () => {
  await using box = new Sandbox();
  const page = () => new Response("<p>Sign in", { headers: { "content-type": "text/html; charset=utf-8" } });
  await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, page);
  const { ok, detail } = await probeProvider(box.host(), { baseUrl: `http://127.0.0.1:${server.addr.port}` });
  assert.deepEqual([ok, detail], [false, `127.0.0.1:${server.addr.port} answered with a web page`]);
});

Deno.test("parseTraceContext refuses what is not a W3C trace context", () => {
  const parent = `00-${"a".repeat(32)}-${"b".repeat(16)}-01`;
  assert.equal(parseTraceContext(parent, "a=1, b@c=2").state, "a=1,b@c=2");
  for (const [given, state] of [[parent.replaceAll("a", "0")], ["x"], [parent, "a=1\nb"], [undefined, "a=1"]]) {
    assert.throws(() => parseTraceContext(given, state), { code: "invalid_arguments" });
  }
});
