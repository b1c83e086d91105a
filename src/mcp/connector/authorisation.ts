import { createHash, randomInt } from "node:crypto";
// @ts-types="@modelcontextprotocol/sdk/server/auth/errors"
import {
  InvalidClientError,
  InvalidClientMetadataError,
  InvalidGrantError,
  InvalidRequestError,
  InvalidTargetError,
  TooManyRequestsError,
  UnsupportedGrantTypeError,
} from "@modelcontextprotocol/sdk/server/auth/errors.js";
// @ts-types="@modelcontextprotocol/sdk/shared/auth"
import type { OAuthClientInformationFull, OAuthTokens } from "@modelcontextprotocol/sdk/shared/auth.js";
import * as z from "zod";
import { DAY_MS, MINUTE_MS, SECOND_MS, timestamp } from "../../platform/clock.ts";
import type { Host } from "../../platform/host.ts";
import { sha256 } from "../../platform/sha256.ts";
import {
  changeAccess,
  type ConnectorAccess,
  type ConnectorGrant,
  type ConsentRequest,
  readAccess,
} from "./access_file.ts";
import { isPrivateInTransit } from "./address.ts";
import { endGrant } from "./grants.ts";

const REQUEST_MS = 10 * MINUTE_MS;
const ACCESS_TOKEN_MS = 15 * MINUTE_MS;
const REFRESH_TOKEN_MS = 30 * DAY_MS;
const MAX_CLIENTS = 100;
const MAX_REQUESTS = 20;
/** No vowels, so that a code spells no word and has no O or I to misread. */
const CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ";

export const GRANT_TYPES = ["authorization_code", "refresh_token"];

const REGISTRATION = z.object({
  // One line, without the characters that steer a terminal or reorder text.
  client_name: z.string().max(100).nullish()
    .transform((name) => name?.replace(/[\p{C}\s]+/gu, " ").trim() || "Unnamed client"),
  redirect_uris: z.array(
    z.string().max(500).refine(isRedirectAddress, "must be https or on loopback, in ASCII, with no login or fragment"),
  ).min(1).max(10),
});

const AUTHORISATION = z.object({
  response_type: z.literal("code"),
  client_id: z.string(),
  redirect_uri: z.string(),
  code_challenge: z.string().regex(/^[\w-]{43}$/),
  code_challenge_method: z.literal("S256"),
  state: z.string().max(2000).optional(),
  resource: z.string().optional(),
});

type OAuthFields = Record<string, string | undefined>;

/** Anyone may register, so every client is public and gets no secret: PKCE and the user's approval protect a grant. */
export function registerClient(host: Host, metadata: unknown): Promise<OAuthClientInformationFull> {
  const { data, error } = REGISTRATION.safeParse(metadata);
  if (!data) throw new InvalidClientMetadataError(firstProblem(error));
  return changeAccess(host, (access) => {
    if (access.clients.length >= MAX_CLIENTS) forgetIdleClients(host, access);
    if (access.clients.length >= MAX_CLIENTS) throw new TooManyRequestsError("Too many clients. Try again later.");
    const client = { ...data, client_id: crypto.randomUUID() };
    access.clients.push({ ...client, registered_at: timestamp(host.now()) });
    return { ...client, token_endpoint_auth_method: "none", grant_types: GRANT_TYPES, response_types: ["code"] };
  });
}

/** Returns the ticket, a secret by which only the browser that asked can collect the answer. */
export function requestConsent(
  host: Host,
  { resource, toolset }: Pick<ConsentRequest, "resource" | "toolset">,
  query: OAuthFields,
): Promise<string> {
  const { data, error } = AUTHORISATION.safeParse(query);
  if (!data) throw new InvalidRequestError(firstProblem(error));
  checkResource(data.resource, resource);
  return changeAccess(host, (access) => {
    const { client_id, client_name, redirect_uris } = knownClient(access, data.client_id);
    const { redirect_uri, code_challenge, state } = data;
    if (!redirect_uris.includes(redirect_uri)) throw new InvalidRequestError("The redirect address is not registered.");
    if (access.requests.length >= MAX_REQUESTS) throw new TooManyRequestsError("Too many requests. Try again later.");
    const ticket = newSecret();
    const letters = (): string =>
      Array.from({ length: 4 }, () => CODE_LETTERS[randomInt(CODE_LETTERS.length)]).join("");
    access.requests.push({
      ...{ client_id, client_name, redirect_uri, resource, toolset, code_challenge, state },
      user_code: `${letters()}-${letters()}`,
      ticket_hash: sha256(ticket),
      code_hash: sha256(authorisationCode(ticket)),
      approved: false,
      expires_at: after(host, REQUEST_MS),
    });
    return ticket;
  });
}

export function requestOfTicket(host: Host, ticket: string): ConsentRequest {
  const request = readAccess(host).requests.find(({ ticket_hash }) => ticket_hash === sha256(ticket));
  if (request && !request.grant_id) return request;
  throw new InvalidRequestError("This request is used or has expired. Connect again from the client.");
}

/** Made from the ticket, so that the browser can be given it although only its hash is stored. */
export function authorisationCode(ticket: string): string {
  return sha256(`code ${ticket}`);
}

export function issueTokens(host: Host, resource: string, form: OAuthFields): Promise<OAuthTokens> {
  if (!GRANT_TYPES.includes(form.grant_type ?? "")) throw new UnsupportedGrantTypeError("Unknown grant_type.");
  checkResource(form.resource, resource);
  return changeAccess(host, (access) => {
    const { client_id } = knownClient(access, form.client_id);
    const isOwn = (held: ConsentRequest | ConnectorGrant): boolean =>
      held.client_id === client_id && held.resource === resource;
    return form.grant_type === "refresh_token"
      ? refresh(host, access, access.grants.filter(isOwn), form.refresh_token ?? "")
      : redeemCode(host, access, access.requests.filter(isOwn), form);
  });
}

/** Reads the file each time, so that a revoked token fails at once. */
export function grantOfToken(host: Host, resource: string, token: string): ConnectorGrant | null {
  const hash = sha256(token);
  const grant = readAccess(host).grants.find(({ access_hash }) => access_hash === hash);
  return grant?.resource === resource && new Date(grant.access_expires_at) > host.now() ? grant : null;
}

function redeemCode(host: Host, access: ConnectorAccess, own: ConsentRequest[], form: OAuthFields): OAuthTokens {
  const request = own.find(({ code_hash }) => code_hash === sha256(form.code ?? ""));
  const challenge = form.code_verifier && createHash("sha256").update(form.code_verifier).digest("base64url");
  if (!request?.approved || request.code_challenge !== challenge || request.redirect_uri !== form.redirect_uri) {
    throw new InvalidGrantError("The code, its verifier or its redirect address is wrong, or the code has expired.");
  }
  if (request.grant_id) refuseReuse(access, request.grant_id);
  const { client_id, client_name, redirect_uri, resource, toolset } = request;
  const id = request.grant_id = crypto.randomUUID().slice(0, 8);
  const { tokens, stored } = newTokens(host, newSecret());
  const granted_at = after(host, 0);
  access.grants.push({ id, client_id, client_name, redirect_uri, resource, toolset, granted_at, ...stored });
  return tokens;
}

function refresh(host: Host, access: ConnectorAccess, own: ConnectorGrant[], token: string): OAuthTokens {
  const [family = ""] = token.split(".");
  const grant = own.find(({ family_hash }) => family_hash === sha256(family));
  if (!grant) throw new InvalidGrantError("The refresh token is wrong, revoked or expired.");
  if (grant.refresh_hash !== sha256(token)) refuseReuse(access, grant.id);
  const { tokens, stored } = newTokens(host, family);
  Object.assign(grant, stored);
  return tokens;
}

/** Two parties hold the same secret, and nothing tells which of them is the thief. */
function refuseReuse(access: ConnectorAccess, grantId: string): never {
  endGrant(access, grantId);
  throw new InvalidGrantError("This was used before, so its grant has ended. Connect again.");
}

type StoredTokens = Pick<
  ConnectorGrant,
  "access_hash" | "access_expires_at" | "refresh_hash" | "family_hash" | "expires_at"
>;

function newTokens(host: Host, family: string): { tokens: OAuthTokens; stored: StoredTokens } {
  const [access_token, refresh_token] = [newSecret(), `${family}.${newSecret()}`];
  return {
    tokens: { access_token, refresh_token, token_type: "Bearer", expires_in: ACCESS_TOKEN_MS / SECOND_MS },
    stored: {
      access_hash: sha256(access_token),
      access_expires_at: after(host, ACCESS_TOKEN_MS),
      refresh_hash: sha256(refresh_token),
      family_hash: sha256(family),
      expires_at: after(host, REFRESH_TOKEN_MS),
    },
  };
}

function knownClient({ clients }: ConnectorAccess, id: string | undefined): ConnectorAccess["clients"][number] {
  const client = clients.find(({ client_id }) => client_id === id);
  if (client) return client;
  throw new InvalidClientError("The client is not registered. Remove the connector from it, and add it again.");
}

function forgetIdleClients(host: Host, access: ConnectorAccess): void {
  const inUse = new Set([...access.requests, ...access.grants].map(({ client_id }) => client_id));
  access.clients = access.clients.filter(({ client_id, registered_at }) =>
    inUse.has(client_id) || registered_at > after(host, -REQUEST_MS)
  );
}

/** A client may name the resource by the address that it was given, `?toolset=` included. */
function checkResource(named: string | undefined, resource: string): void {
  const url = URL.parse(named ?? resource);
  if (!url || url.origin + url.pathname !== resource) throw new InvalidTargetError(`This server is ${resource}`);
}

function isRedirectAddress(text: string): boolean {
  const url = URL.parse(text);
  return url !== null && isPrivateInTransit(url) && !url.username && !url.password && !/[^!-~]|[#\\]/.test(text);
}

function firstProblem({ issues: [issue] }: z.ZodError): string {
  return `${issue?.path.join(".") || "body"}: ${issue?.message}`;
}

function newSecret(): string {
  return crypto.getRandomValues(new Uint8Array(32)).toHex();
}

function after(host: Host, milliseconds: number): string {
  return timestamp(new Date(host.now().getTime() + milliseconds));
}
