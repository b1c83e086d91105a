import assert from "node:assert/strict";
import { UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { startServer, useBrowser } from "../support/browser.ts";
import { needs, Sandbox } from "../support/sandbox.ts";

const open = useBrowser(async (box) => {
  const { url, stop } = await startServer(box, ["mcp", "serve", "--http"]);
  return { url: new URL(url).origin, stop };
});

const PATIENCE = { timeout: 240_000 };

Deno.test(
  "the SDK's client gets from a 401 to a tool by consent, approval and a refresh",
  needs("chromium"),
  async () => {
    await using box = new Sandbox();
    assert.match(await box.pabloOk(["connect", "claude-ai"]), /pablo mcp serve --http --public-url/);
    const callback = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, () => new Response("Back"));
    box.defer(() => callback.shutdown());
    const redirectUrl = `http://127.0.0.1:${callback.addr.port}/back`;
    await using browser = await open(box);
    const { page, url } = browser;
    browser.expectFailure(new RegExp(`^Requested http://127.0.0.1:${callback.addr.port}/`));

    const held = {};
    const authProvider = {
      redirectUrl,
      clientMetadata: { client_name: "<img src=x>\x1b[2J\n\u202eChat", redirect_uris: [redirectUrl] },
      state: () => "a b&c",
      clientInformation: () => held.client,
      saveClientInformation: (client) => held.client = client,
      tokens: () => held.tokens,
      saveTokens: (tokens) => held.tokens = tokens,
      codeVerifier: () => held.verifier,
      saveCodeVerifier: (verifier) => held.verifier = verifier,
      invalidateCredentials: () => delete held.tokens,
      redirectToAuthorization: (address) => held.consentUrl = address.href,
    };
    const transport = () => new StreamableHTTPClientTransport(new URL(`${url}/mcp?toolset=minimal`), { authProvider });
    const first = transport();
    await assert.rejects(new Client({ name: "test", version: "1" }).connect(first, PATIENCE), UnauthorizedError);

    await page.goto(held.consentUrl);
    const name = "<img src=x> [2J Chat";
    assert.equal(await page.locator("strong").textContent(), name);
    const approve = (await page.locator("pre").textContent()).split(" ").slice(1);
    const unasked = await box.pablo(approve);
    assert.equal(unasked.code, 1);
    assert.ok(unasked.stderr.includes(`"${name}"`) && unasked.stderr.includes(redirectUrl), unasked.stderr);
    assert.match(unasked.stderr, /the curated toolset/);
    await box.pabloOk([...approve, "--yes"]);
    await page.waitForURL((address) => address.pathname === "/back");
    const answer = new URL(page.url()).searchParams;
    assert.equal(answer.get("state"), "a b&c");
    await transport().finishAuth(answer.get("code"));

    const client = new Client({ name: "test", version: "1" });
    await client.connect(transport(), PATIENCE);
    const listed = await box.pabloOk(["connect"]);
    assert.ok(listed.includes(name), listed);
    const before = held.tokens.refresh_token;
    held.tokens.access_token = "stale";
    const call = () => client.callTool({ name: "pablo_session_start", arguments: {} }, undefined, PATIENCE);
    assert.deepEqual(JSON.parse((await call()).content[0].text).waiting, []);
    assert.notEqual(held.tokens.refresh_token, before);

    const { grants: [{ id }] } = await box.pabloJson(["connect", "--json"]);
    await box.pabloOk(["connect", "--revoke", id]);
    await assert.rejects(call(), UnauthorizedError);
    await client.close();
    const [status, stderr] = await browser.stop();
    assert.deepEqual([status.code, stderr], [0, ""]);
  },
);
