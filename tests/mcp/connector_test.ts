import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { request } from "node:http";
import { readAccess } from "../../src/mcp/connector/access_file.ts";
import { publicOrigin } from "../../src/mcp/connector/address.ts";
import { authorisationCode } from "../../src/mcp/connector/authorisation.ts";
import { approveRequest, listGrants, revokeGrant } from "../../src/mcp/connector/grants.ts";
import { serveConnector } from "../../src/mcp/connector/serve_connector.ts";
import { DAY_MS, MINUTE_MS } from "../../src/platform/clock.ts";
import { Sandbox } from "../support/sandbox.ts";

// These names only ever stand in headers and fields. Every request goes to the test's own port.
const ORIGIN = "https://pablo.example";
const BACK = "https://client.example/back";
const VERIFIER = "v".repeat(43);

function startConnector(box, { origin = ORIGIN, toolset = "curated" } = {}) {
  let skipped = 0;
  const host = box.host({ now: () => new Date(Date.now() + skipped) });
  const ran = [];
  const run = (_host, { command }) => Promise.resolve(ran.push(command) && 0);
  const server = serveConnector(host, { port: 0, origin, toolset, run });
  box.defer(server.stop);

  // Not `fetch`, which cannot set Host.
  const send = (path, body?, headers = {}) =>
    new Promise((resolve, reject) => {
      const options = { method: body === undefined ? "GET" : "POST", headers, agent: false };
      request(new URL(path, server.localUrl), options, async (response) => {
        const text = (await Array.fromAsync(response.setEncoding("utf8"))).join("");
        const json = response.headers["content-type"]?.includes("json") ? JSON.parse(text) : null;
        resolve({ status: response.statusCode, headers: response.headers, text, json });
      }).on("error", reject).end(body);
    });
  const register = (fields = {}) => send("/register", JSON.stringify({ redirect_uris: [BACK], ...fields }));
  const authorise = (client_id, fields = {}) =>
    send(`/authorize?${new URLSearchParams({
      client_id,
      response_type: "code",
      redirect_uri: BACK,
      code_challenge: createHash("sha256").update(VERIFIER).digest("base64url"),
      code_challenge_method: "S256",
      resource: `${origin}/mcp?toolset=minimal`,
      ...fields,
    })}`);
  const token = (fields) => send("/token", String(new URLSearchParams(fields)));
  const ask = async () => {
    const { client_id } = (await register()).json;
    const page = (await authorise(client_id)).headers.location;
    const userCode = /--approve ([A-Z-]+)/.exec((await send(page)).text)[1];
    const code = authorisationCode(page.split("/").pop());
    const form = { grant_type: "authorization_code", client_id, code, code_verifier: VERIFIER, redirect_uri: BACK };
    return { client_id, page, userCode, code, redeem: (fields = {}) => token({ ...form, ...fields }) };
  };
  const grant = async () => {
    const asked = await ask();
    await approveRequest(host, asked.userCode);
    return { ...asked, ...(await asked.redeem()).json };
  };
  const refresh = ({ client_id, refresh_token }) => token({ grant_type: "refresh_token", client_id, refresh_token });
  const mcp = ({ access_token }, { method = "tools/call", name = "pablo_task_list", query = "", headers = {} } = {}) =>
    send(`/mcp${query}`, JSON.stringify({ jsonrpc: "2.0", id: 1, method, params: { name, arguments: {} } }), {
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      ...(access_token && { authorization: `Bearer ${access_token}` }),
      ...headers,
    });
  return { host, ran, send, register, authorise, ask, grant, refresh, mcp, skip: (time) => skipped += time };
}

async function assertRefused(answer, status, error?) {
  const { status: actual, json, headers } = await answer;
  assert.deepEqual([actual, json?.error, headers.location], [status, error, undefined]);
}

Deno.test("a missing, wrong, expired, revoked or other resource's token runs nothing", async () => {
  await using box = new Sandbox();
  const site = startConnector(box);
  const held = await site.grant();
  assert.equal(
    (await site.mcp({})).headers["www-authenticate"],
    `Bearer resource_metadata="${ORIGIN}/.well-known/oauth-protected-resource/mcp"`,
  );
  for (const access_token of [undefined, "wrong", held.refresh_token, readAccess(site.host).grants[0].access_hash]) {
    await assertRefused(site.mcp({ access_token }), 401, "invalid_token");
  }
  const other = startConnector(box, { origin: "https://other.example" });
  await assertRefused(other.mcp(held), 401, "invalid_token");
  await assertRefused(other.refresh(held), 400, "invalid_grant");
  assert.equal((await startConnector(box).mcp(held)).status, 200, "a new server at the same address");

  site.skip(15 * MINUTE_MS);
  await assertRefused(site.mcp(held), 401, "invalid_token");
  const renewed = { ...held, ...(await site.refresh(held)).json };
  assert.equal((await site.mcp(renewed)).status, 200);
  await revokeGrant(site.host, listGrants(site.host)[0].id);
  await assertRefused(site.mcp(renewed), 401, "invalid_token");
  await assertRefused(site.refresh(renewed), 400, "invalid_grant");
  assert.deepEqual([site.ran, other.ran], [["task:list"], []]);

  const idle = await site.grant();
  site.skip(30 * DAY_MS);
  await assertRefused(site.refresh(idle), 400, "invalid_grant");
});

Deno.test("a code needs approval, its own client, verifier and redirect address, and expires", async () => {
  await using box = new Sandbox();
  const site = startConnector(box);
  const [asked, other] = [await site.ask(), await site.ask()];
  await assertRefused(asked.redeem(), 400, "invalid_grant");
  await approveRequest(site.host, asked.userCode.toLowerCase().replace("-", ""));
  await assert.rejects(approveRequest(site.host, asked.userCode), /wrong, used or expired/);
  assert.equal((await site.send(asked.page)).headers.location, `${BACK}?code=${asked.code}`);
  await assertRefused(site.send(other.page), 200);
  const faults = [
    { code_verifier: "w".repeat(43) },
    { code_verifier: "" },
    { redirect_uri: `${BACK}/` },
    { client_id: other.client_id },
    { code: asked.userCode },
  ];
  for (const fault of faults) await assertRefused(asked.redeem(fault), 400, "invalid_grant");
  await assertRefused(asked.redeem({ resource: "https://other.example/mcp" }), 400, "invalid_target");
  site.skip(10 * MINUTE_MS);
  await assertRefused(asked.redeem(), 400, "invalid_grant");
  await assertRefused(site.send(asked.page), 400);
  await assert.rejects(approveRequest(site.host, other.userCode), /wrong, used or expired/);
  assert.deepEqual(listGrants(site.host), []);
});

Deno.test("a reused code or refresh token gets nothing and ends its grant, and only hashes are stored", async () => {
  await using box = new Sandbox();
  const site = startConnector(box);
  const [first, second] = [await site.grant(), await site.grant()];
  const file = box.data("connector/access.json");
  assert.equal(Deno.statSync(file).mode & 0o777, 0o600);
  for (const secret of [first.access_token, ...first.refresh_token.split("."), first.code, first.page.slice(-64)]) {
    assert.ok(!Deno.readTextFileSync(file).includes(secret));
  }
  await assertRefused(first.redeem(), 400, "invalid_grant");
  await assertRefused(site.mcp(first), 401, "invalid_token");

  const renewed = (await site.refresh(second)).json;
  assert.equal((await site.mcp(renewed)).status, 200);
  await assertRefused(site.refresh(second), 400, "invalid_grant");
  await assertRefused(site.mcp(renewed), 401, "invalid_token");

  box.write(file, "{");
  await assertRefused(site.mcp(renewed), 500, "server_error");
  assert.match(box.warnings.join(), /access\.json": it is damaged/);
});

Deno.test("a wrong redirect address, challenge, resource, Host or Origin is refused", async () => {
  await using box = new Sandbox();
  const site = startConnector(box);
  const held = await site.grant();
  for (const uri of ["http://client.example/", "javascript:1", `${BACK}#x`, "https://a@client.example", `${BACK}\n`]) {
    await assertRefused(site.register({ redirect_uris: [uri] }), 400, "invalid_client_metadata");
  }
  const faults = [
    { redirect_uri: `${BACK}?more` },
    { code_challenge_method: "plain" },
    { code_challenge: "" },
    { resource: "https://other.example/mcp" },
    { client_id: "unknown" },
  ];
  for (const fault of faults) await assertRefused(site.authorise(held.client_id, fault), 400);
  for (const headers of [{ host: "other.example" }, { origin: "https://other.example" }, { origin: "null" }]) {
    await assertRefused(site.mcp(held, { headers }), 403);
    await assertRefused(site.send("/register", JSON.stringify({ redirect_uris: [BACK] }), headers), 403);
  }
  assert.deepEqual(site.ran, []);
  assert.equal((await site.mcp(held, { headers: { host: "pablo.example", origin: ORIGIN } })).status, 200);
  await assertRefused(site.send("/"), 404);
});

Deno.test("a request narrows the toolset and never widens it", async () => {
  await using box = new Sandbox();
  const site = startConnector(box);
  const held = await site.grant();
  const count = async (query) => (await site.mcp(held, { method: "tools/list", query })).json.result.tools.length;
  assert.deepEqual([await count(""), await count("?toolset=minimal"), await count("?toolset=full")], [7, 3, 7]);
  await assertRefused(site.mcp(held, { query: "?toolset=channel" }), 400, "invalid_request");
  await site.mcp(held, { name: "pablo_system_poll", query: "?toolset=full" });
  await site.mcp(held, { name: "pablo_task_waiting", query: "?toolset=minimal" });
  assert.deepEqual(site.ran, []);
});

Deno.test("a restart narrows what was approved, and never widens it", async () => {
  await using box = new Sandbox();
  const narrow = startConnector(box, { toolset: "minimal" });
  const [held, asked] = [await narrow.grant(), await narrow.ask()];
  const wide = startConnector(box);
  const count = async (site, tokens, query = "") =>
    (await site.mcp(tokens, { method: "tools/list", query })).json.result.tools.length;
  assert.deepEqual([await count(wide, held), await count(wide, held, "?toolset=curated")], [3, 3]);
  const renewed = (await wide.refresh(held)).json;
  await wide.mcp(renewed, { name: "pablo_task_waiting" });
  assert.deepEqual([await count(wide, renewed), wide.ran], [3, []]);

  assert.match((await wide.send(asked.page)).text, /the minimal toolset/);
  await approveRequest(wide.host, asked.userCode);
  assert.equal(await count(wide, (await asked.redeem()).json), 3);
  const later = await wide.grant();
  assert.deepEqual([await count(wide, later), await count(narrow, later)], [7, 3]);
  assert.deepEqual(listGrants(wide.host).map(({ toolset }) => toolset), ["minimal", "minimal", "curated"]);
});

Deno.test("registrations, codes and bodies have limits, which leave a grant alone", async () => {
  await using box = new Sandbox();
  const site = startConnector(box);
  const held = await site.grant();
  for (let count = 1; count < 100; count++) assert.equal((await site.register()).status, 201);
  await assertRefused(site.register(), 429, "too_many_requests");
  for (let count = 1; count < 20; count++) assert.equal((await site.authorise(held.client_id)).status, 302);
  await assertRefused(site.authorise(held.client_id), 429);
  // Only announced, to show that the refusal does not wait for the body.
  await assertRefused(site.send("/token", "", { "content-length": 16 * 1024 + 1 }), 413, "invalid_request");
  assert.equal((await site.mcp(held, { headers: { "content-length": 1024 * 1024 + 1 } })).status, 413);
  site.skip(10 * MINUTE_MS);
  await site.grant();
  assert.equal((await site.refresh(held)).status, 200);
});

Deno.test("the public address is an https origin", () => {
  for (const typed of [ORIGIN, `${ORIGIN}/`, "https://PABLO.example:443/mcp"]) {
    assert.equal(publicOrigin(typed), ORIGIN);
  }
  for (const typed of ["", "pablo.example", "http://pablo.example", `${ORIGIN}/a`, "https://me@pablo.example"]) {
    assert.throws(() => publicOrigin(typed), /takes an https address/);
  }
});
