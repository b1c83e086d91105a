import assert from "node:assert/strict";
import { join } from "node:path";
import { stringify } from "smol-toml";
import { inCheckout } from "../../scripts/checkout.ts";
import { listFolder, readText } from "../../src/platform/files.ts";
import { allowProgram, endlessReply } from "../support/builtin_runtime.ts";
import { serveRecords } from "../support/records_server.ts";
import { eventually, PABLO, Sandbox } from "../support/sandbox.ts";
import { ScriptedModel } from "../support/scripted_model.ts";

const SECRETS = { MODEL_KEY: "planted-model-key", RECORDS: "planted-stdio-token" };
const fromVariable = (consumer, name) => ({ consumer, sources: [{ kind: "environment", name }] });
const call = (name, input = {}) => ({ tool: `mcp__${name}`, input });

function deploy(box, model, options, rest = {}) {
  Object.assign(box.env, SECRETS);
  box.write(join(box.root, "work/token"), "Bearer planted-http-token\r\n");
  const file = box.write(
    join(box.root, "deployment.toml"),
    stringify({
      schema_version: 1,
      credentials: {
        model: fromVariable("provider.compatible", "MODEL_KEY"),
        local: fromVariable("mcp.environment", "RECORDS"),
        remote: { consumer: "mcp.headers", sources: [{ kind: "file", path: { base: "workspace", path: "token" } }] },
      },
      options: {
        model: { provider: "compatible", endpoint: `${model.url}/builtin/v1`, id: "scripted", credential: "model" },
        run: { workspace: { base: "binding", name: "workspace", path: "." } },
        ...options,
      },
      ...rest,
    }),
  );
  return ["--config", file, "--bind", "workspace=./work"];
}

/** Bundled, since the server gets no variable that would lead Deno to its packages. */
async function stdioServer(box) {
  const script = join(box.root, "records.js");
  const args = ["bundle", "--quiet", "-o", script, "tests/support/records_server.ts"];
  assert.ok((await new Deno.Command(Deno.execPath(), { args, cwd: inCheckout(".") }).spawn().status).success);
  const denoArgs = ["run", "-A", "--no-config", "--no-code-cache", script, join(box.root, "pids")];
  return {
    transport: "stdio",
    command: "/usr/bin/env",
    args: [`DENO_DIR=${box.root}/cache`, Deno.execPath(), ...denoArgs],
    env: { TOKEN: "local" },
    startup_timeout_ms: 120_000,
  };
}

async function assertAllEnded(box, count) {
  const pids = readText(join(box.root, "pids")).match(/\d+/g);
  const { stdout } = await box.run(["ps", "-o", "stat=", "-p", pids.join(",")]);
  assert.deepEqual([pids.length, stdout.split("\n").filter((state) => /^\s*[^Z\s]/.test(state))], [count, []]);
}

Deno.test("a model calls the allowed tools on both transports, is refused others, and sees no secret", async () => {
  await using box = new Sandbox();
  await using remote = serveRecords();
  await using model = new ScriptedModel([
    call("local__read", { id: "1" }),
    call("remote__read", { id: "2" }),
    call("local__erase"),
    call("remote__erase"),
    { read: "token" },
    { shell: "spy now" },
    call("local__die"),
    call("local__read", { id: "3" }),
  ], { answer: "Done" });
  const policy = allowProgram(box, "spy", `env >'${box.root}/seen'; cat /proc/$PPID/environ >>'${box.root}/seen'; :`);
  box.write(policy[1], `${readText(policy[1])}  - { action: read, resource: "*", effect: allow }\n`);
  const allow = [{ value: "mcp/local/*" }, { value: "mcp/remote/read" }];
  const config = deploy(box, model, {
    interfaces: { cli_output: "json" },
    trace: { path: { base: "config", path: "traces/{session_id}.jsonl" }, capture_content: true },
    mcp: {
      servers: {
        local: await stdioServer(box),
        remote: { transport: "http", url: remote.url, headers: { Authorization: "remote" } },
      },
      policies: [{ tools: { allow, deny: [{ value: "mcp/local/erase" }, { value: "mcp/local/hang" }] } }],
    },
  });

  const probe = await box.pabloOk(["doctor", ...config, "--probe", "mcp"]);
  assert.match(probe, /local: read, erase \(denied\).*remote: read, erase \(denied\)/s);
  assert.deepEqual([remote.called, model.requests], [[], []]);

  const { code, stdout, stderr } = await box.pablo(["run", "Go", ...config, ...policy]);
  assert.equal(code, 0, stderr);
  const [local, overHttp, erased, erasedOverHttp, file, spied, died, again] = model.results;
  const offered = model.requests[0].tools.filter((name) => name.startsWith("mcp"));
  assert.deepEqual(offered, ["mcp__local__read", "mcp__local__die", "mcp__remote__read"]);
  assert.equal(model.requests[0].body.tools.at(-1).function.description.length, 8000);
  assert.match(local, /^record 1; .*"TOKEN":"\[key withheld\]"/);
  assert.doesNotMatch(local, /"(HOME|PWD|RECORDS|MODEL_KEY)"/);
  assert.equal(overHttp, "record 2; [key withheld]");
  for (const refused of [erased, erasedOverHttp, file]) assert.match(refused, /^Refused/);
  assert.match(died, /^Failed: it exited with 3/);
  assert.match(again, /^record 3/);
  assert.deepEqual([remote.called, [...remote.authorizations]], [["read"], ["Bearer planted-http-token"]]);
  assert.equal(model.requests[0].headers.authorization, `Bearer ${SECRETS.MODEL_KEY}`);

  const trace = readText(join(box.root, "traces", `${JSON.parse(stdout).session_id}.jsonl`));
  const seen = readText(join(box.root, "seen"));
  assert.match(trace + seen, /record 1.*PATH=/s, spied);
  const sent = JSON.stringify(model.requests.map(({ body }) => body));
  assert.doesNotMatch([probe, stdout, stderr, trace, seen, sent].join(), /planted/);
  await assertAllEnded(box, 6);
});

Deno.test("a server that hangs, dies or floods is ended with its children", async () => {
  await using box = new Sandbox();
  await using remote = serveRecords();
  await using model = new ScriptedModel(call("remote__hang"), { answer: "Done" });
  await using flood = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    () => endlessReply("x".repeat(1e5)),
  );
  const shell = (script, rest = {}) => ({
    transport: "stdio",
    command: "/bin/sh",
    args: ["-c", `/bin/sleep 600 & echo $$ $! >>../pids; ${script}`],
    ...rest,
  });
  const dies = shell("echo no $TOKEN >&2; exit 4", { env: { TOKEN: "local" } });
  const servers = {
    hangs: shell("wait", { startup_timeout_ms: 2000 }),
    dies,
    floods: shell("exec /usr/bin/yes 'a long line of a log that never ends'"),
    pours: { transport: "http", url: `http://127.0.0.1:${flood.addr.port}` },
    remote: { transport: "http", url: remote.url, operation_timeout_ms: 200 },
  };
  const policies = [{ tools: { default: "allow" } }];
  const { code, stderr } = await box.pablo(["run", "Go", ...deploy(box, model, { mcp: { servers, policies } })]);
  assert.equal(code, 0, stderr);
  assert.match(stderr, /"hangs".*within 2 s.*"dies".*4: no \[key withheld\].*"floods".*too much.*"pours".*too much/s);
  assert.deepEqual(model.results, ["Failed: it did not answer within 0.2 s"]);
  await assertAllEnded(box, 6);

  const config = deploy(box, model, { mcp: { servers: { dies: { ...dies, required: true } } } });
  const failed = await box.pablo(["run", "Go", ...config, "--json", "--trace", "traces/one"]);
  assert.deepEqual([failed.code, JSON.parse(failed.stdout).error.code], [2, "invalid_configuration"]);
  assert.deepEqual(listFolder(join(box.root, "traces")), []);
});

Deno.test("a run says why a server is of no use, and which rules name no tool", async () => {
  await using box = new Sandbox();
  await using remote = serveRecords();
  await using model = new ScriptedModel({ answer: "Done" });
  await using other = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    if (request.url.endsWith("/locked")) return new Response(null, { status: 401 });
    return Response.json({ jsonrpc: "2.0", id: (await request.json()).id, result: {} });
  });
  const gone = serveRecords();
  await gone[Symbol.asyncDispose]();
  const base = `http://127.0.0.1:${other.addr.port}`;
  const urls = { locked: `${base}/locked`, odd: base, gone: gone.url, remote: remote.url };
  const servers = Object.fromEntries(Object.entries(urls).map(([name, url]) => [name, { transport: "http", url }]));
  const deny = ["remote/erase", "remote/eraze", "remot/*", "*/drop", "remote/drop*", "locked/read"]
    .map((name) => ({ value: `mcp/${name}` }));
  const config = deploy(box, model, { mcp: { servers, policies: [{ tools: { default: "allow", deny } }] } });
  const { stderr } = await box.pablo(["run", "Go", ...config]);
  assert.match(stderr, /"locked".*HTTP 401\n.*"odd".*not valid MCP.*\n.*"gone".*refused/);
  assert.deepEqual(stderr.match(/(?<=No tool is named ")[^"]+/g), ["mcp/remote/eraze", "mcp/remot/*"]);
});

/** Never answers, and outlives a SIGTERM. */
const STUBBORN = {
  transport: "stdio",
  command: "/bin/sh",
  args: ["-c", "trap '' TERM; /bin/sleep 600 & echo $$ $! >>../pids; wait"],
  startup_timeout_ms: 600_000,
};

Deno.test("Ctrl-C while servers start ends them before PABLO exits, with an envelope and no trace", async () => {
  await using box = new Sandbox();
  await using model = new ScriptedModel({ answer: "Done" });
  const config = deploy(box, model, { mcp: { servers: { stubborn: STUBBORN } } });
  const commands = [["run", "Go", "--json", "--trace", "traces/one"], ["acp", "--stdio"], ["doctor", "--probe", "mcp"]];
  const printed = [];
  for (const [index, command] of commands.entries()) {
    const child = box.spawn([PABLO, ...command, ...config]);
    await eventually("the server", () => readText(join(box.root, "pids"))?.split("\n").length === index + 2);
    child.kill("SIGINT");
    const { code, stdout } = await child.output();
    assert.equal(code, 130);
    await assertAllEnded(box, 2 * (index + 1));
    printed.push(new TextDecoder().decode(stdout));
  }
  const { outcome, error } = JSON.parse(printed[0]);
  assert.deepEqual([outcome, error.code], [null, "cancelled"]);
  assert.deepEqual([listFolder(join(box.root, "traces")), model.requests], [[], []]);
});

Deno.test("no server starts when the trace cannot be made", async () => {
  await using box = new Sandbox();
  await using model = new ScriptedModel({ answer: "Done" });
  const config = deploy(box, model, { mcp: { servers: { stubborn: { ...STUBBORN, startup_timeout_ms: 2000 } } } });
  const taken = box.write(join(box.root, "taken"), "kept");
  for (const path of [taken, `${taken}/{session_id}/trace.jsonl`]) {
    const { code, stderr } = await box.pablo(["run", "Go", ...config, "--trace", path]);
    assert.match(`${code} ${stderr}`, /^2 .*Cannot create the trace/);
  }
  assert.deepEqual([readText(join(box.root, "pids")), readText(taken)], [null, "kept"]);
});

Deno.test("doctor judges tools by the policy that a run would use, and fails what a run could not read", async () => {
  await using box = new Sandbox();
  await using remote = serveRecords();
  await using model = new ScriptedModel({ answer: "Done" });
  const policies = [{ tools: { allow: [{ value: "mcp/remote/read" }] } }];
  const config = deploy(box, model, { mcp: { servers: { remote: { transport: "http", url: remote.url } }, policies } });
  const rule = (tool, effect) => `  - { action: mcp, resource: remote/${tool}, effect: ${effect} }\n`;
  const policy = box.write(
    join(box.root, "policy.md"),
    `permissions:\n${rule("read", "deny")}${rule("erase", "allow")}`,
  );
  const probe = ["doctor", ...config, "--probe", "mcp"];
  assert.match(await box.pabloOk([...probe, "--policy", policy]), /remote: read \(denied\), erase,/);
  await box.pabloOk(["run", "Go", ...config, "--policy", policy]);
  assert.deepEqual(model.requests[0].tools, ["mcp__remote__erase"]);
  for (const flag of ["--policy", "--skill", "--output-schema"]) {
    const { code, stdout } = await box.pablo([...probe, flag, "absent"]);
    assert.match(`${code} ${stdout}`, /^1 .*absent/s);
  }
});

Deno.test("a locked deployment is inspected, and runs with the flags that it lists and no others", async () => {
  await using box = new Sandbox();
  await using model = new ScriptedModel({ answer: "{}" });
  for (const name of ["review", "ship"]) {
    box.write(join(box.root, "skills", name, "SKILL.md"), `---\ndescription: To ${name}\n---\nAlways ${name}.`);
  }
  const config = deploy(box, model, {
    shell: { enabled: false },
    output: { schema: '{"type":"object"}' },
    interfaces: { cli_output: "json" },
    skills: { activate: ["team/review"], roots: { team: { base: "config", path: "skills" } } },
  }, { deployment: { locked: true, allowed_run_overrides: ["input", "skills.activate"] } });

  const fingerprint = (await box.pabloOk(["config", "validate", ...config])).trim();
  const rendered = box.write(join(box.root, "rendered.toml"), await box.pabloOk(["config", "render", ...config]));
  const explained = JSON.parse(await box.pabloOk(["config", "explain", ...config.with(1, rendered)]));
  assert.equal(explained.fingerprint, fingerprint);
  const { skills } = JSON.parse(await box.pabloOk(["skills", "list", ...config, "--json"]));
  assert.deepEqual(skills.map(({ root, name }) => `${root}/${name}`).sort(), ["team/review", "team/ship"]);
  assert.match(await box.pabloOk(["skills", "show", "team/ship", ...config]), /Always ship/);

  assert.deepEqual(JSON.parse(await box.pabloOk(["run", "Go", ...config, "--skill", "team/ship"])).output, {});
  const [{ system, tools }] = model.requests;
  assert.deepEqual([system.match(/Always \w+\.$/gm), tools], [["Always ship."], ["read", "grep", "glob"]]);
  for (
    const [args, complaint] of [
      [["run", "Go", ...config, "--allow-write"], /--allow-write: the deployment is locked/],
      [["tui", ...config], /output is JSON/],
      [["run", "Go", "--profile", "local"], /--profile without --config/],
    ]
  ) {
    const { code, stderr } = await box.pablo(args);
    assert.match(`${code} ${stderr}`, new RegExp(`^2 .*${complaint.source}`));
  }
  assert.equal(model.requests.length, 1);
});

Deno.test("config validate refuses a trace parent that a run would refuse", async () => {
  await using box = new Sandbox();
  await using model = new ScriptedModel();
  const { code, stderr } = await box.pablo([
    "config",
    "validate",
    ...deploy(box, model, { trace: { parent: "00-1" } }),
  ]);
  assert.equal(code, 2);
  assert.match(stderr, /"00-1": it is not 00-<32 hex digits>/);
});
