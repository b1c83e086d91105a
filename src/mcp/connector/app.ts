// @ts-types="@modelcontextprotocol/sdk/server/auth/errors"
import {
  InvalidRequestError,
  OAuthError,
  ServerError,
  TooManyRequestsError,
} from "@modelcontextprotocol/sdk/server/auth/errors.js";
// @ts-types="@modelcontextprotocol/sdk/server/webStandardStreamableHttp"
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { NONCE, secureHeaders } from "hono/secure-headers";
import { hintOf, messageOf } from "../../platform/errors.ts";
import { parseJson } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import type { RunCommand } from "../call_tool.ts";
import { createServer } from "../serve.ts";
import { NESTED_TOOLSETS, type NestedToolset } from "../toolset.ts";
import {
  authorisationCode,
  GRANT_TYPES,
  grantOfToken,
  issueTokens,
  registerClient,
  requestConsent,
  requestOfTicket,
} from "./authorisation.ts";
import { consentPage, refusalPage } from "./consent_page.ts";

const OAUTH_BODY_BYTES = 16 * 1024;
const MCP_BODY_BYTES = 1024 * 1024;
const RESOURCE_METADATA = "/.well-known/oauth-protected-resource";

export interface ConnectorSite {
  /** Where clients reach it. */
  origin: string;
  /** The port on loopback, which a proxy may put in `Host` instead of the public name. */
  port: number;
  toolset: NestedToolset;
  run: RunCommand;
  /** The tool calls under way. */
  pending: Set<Promise<unknown>>;
}

export function createConnectorApp(host: Host, site: ConnectorSite): Hono {
  const { origin, port, toolset } = site;
  const resource = `${origin}/mcp`;
  const own = [origin, `http://127.0.0.1:${port}`, `http://localhost:${port}`].map((address) => new URL(address));
  const smallBody = bodyLimit({
    maxSize: OAUTH_BODY_BYTES,
    onError: (c) => c.json(new InvalidRequestError("The body is too large.").toResponseObject(), 413),
  });
  const app = new Hono();

  app.use(secureHeaders({
    contentSecurityPolicy: {
      defaultSrc: ["'none'"],
      scriptSrc: [NONCE],
      styleSrc: [NONCE],
      connectSrc: ["'self'"],
      frameAncestors: ["'none'"],
    },
    // A client that opens the consent page in a pop-up needs its opener afterwards.
    crossOriginOpenerPolicy: false,
    // The name, and what is served below it, are the user's.
    strictTransportSecurity: false,
  }));
  app.use(async (c, next) => {
    c.header("Cache-Control", "no-store");
    const [name, sender] = [c.req.header("host")?.toLowerCase().replace(/:443$/, ""), c.req.header("origin")];
    if (!own.some((url) => url.host === name)) return c.text("Unknown Host. Name it with --public-url.", 403);
    if (sender !== undefined && !own.some((url) => url.origin === sender)) return c.text("Unknown Origin.", 403);
    await next();
  });

  app.on(
    "GET",
    [RESOURCE_METADATA, `${RESOURCE_METADATA}/mcp`],
    (c) =>
      c.json({
        resource,
        resource_name: "PABLO",
        authorization_servers: [origin],
        bearer_methods_supported: ["header"],
      }),
  );
  app.get("/.well-known/oauth-authorization-server", (c) =>
    c.json({
      issuer: origin,
      authorization_endpoint: `${origin}/authorize`,
      token_endpoint: `${origin}/token`,
      registration_endpoint: `${origin}/register`,
      response_types_supported: ["code"],
      grant_types_supported: GRANT_TYPES,
      code_challenge_methods_supported: ["S256"],
      token_endpoint_auth_methods_supported: ["none"],
    }));
  app.post("/register", smallBody, async (c) => c.json(await registerClient(host, parseJson(await c.req.text())), 201));
  app.get("/authorize", async (c) => {
    const ticket = await requestConsent(host, { resource, toolset }, c.req.query());
    return c.redirect(`/consent/${ticket}`);
  });
  app.get("/consent/:ticket", (c) => {
    const ticket = c.req.param("ticket");
    const request = requestOfTicket(host, ticket);
    if (!request.approved) return c.html(consentPage(request, nonceOf(c)));
    const back = new URL(request.redirect_uri);
    back.searchParams.set("code", authorisationCode(ticket));
    if (request.state !== undefined) back.searchParams.set("state", request.state);
    return c.redirect(back.href);
  });
  app.post("/token", smallBody, async (c) => {
    const form = Object.fromEntries(new URLSearchParams(await c.req.text()));
    return c.json(await issueTokens(host, resource, form));
  });
  app.all("/mcp", (c) => {
    const token = /^Bearer +(\S+)$/i.exec(c.req.header("authorization") ?? "")?.[1];
    const grant = token && grantOfToken(host, resource, token);
    if (grant) return answerMcp(host, site, grant.toolset, c);
    const fault = token ? 'error="invalid_token", ' : "";
    c.header("WWW-Authenticate", `Bearer ${fault}resource_metadata="${origin}${RESOURCE_METADATA}/mcp"`);
    return c.json({ error: "invalid_token" }, 401);
  });

  app.onError((error, c) => {
    const isRefusal = error instanceof OAuthError;
    if (!isRefusal) host.warn([messageOf(error), hintOf(error)].filter(Boolean).join(". "));
    const told = isRefusal ? error : new ServerError("PABLO failed. Its terminal says why.");
    const status = !isRefusal ? 500 : error instanceof TooManyRequestsError ? 429 : 400;
    // A browser is never sent back with an error: anyone can register an address, so that would be an open redirect.
    const isPage = c.req.method === "GET" && c.req.path !== "/mcp";
    return isPage ? c.html(refusalPage(told.message, nonceOf(c)), status) : c.json(told.toResponseObject(), status);
  });
  return app;
}

/** Each request gets a server of its own, so there is no session to lose in a restart or to outlive a grant. */
async function answerMcp(host: Host, site: ConnectorSite, granted: NestedToolset, c: Context): Promise<Response> {
  if (c.req.method !== "POST") return c.body(null, 405, { Allow: "POST" });
  const asked = NESTED_TOOLSETS.find((name) => name === (c.req.query("toolset") ?? granted));
  if (!asked) throw new InvalidRequestError(`The toolset is one of ${NESTED_TOOLSETS.join(", ")}.`);
  const narrowest = NESTED_TOOLSETS.find((name) => [site.toolset, granted, asked].includes(name)) ?? asked;
  const mcp = createServer(host, { toolset: narrowest, run: site.run }, site.pending);
  const transport = new WebStandardStreamableHTTPServerTransport({
    enableJsonResponse: true,
    maxRequestBodySize: MCP_BODY_BYTES,
  });
  await mcp.connect(transport);
  return await transport.handleRequest(c.req.raw).finally(() => mcp.close());
}

function nonceOf(c: Context): string {
  return c.get("secureHeadersNonce") ?? "";
}
