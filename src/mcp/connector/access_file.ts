import { join } from "node:path";
import * as z from "zod";
import { writeFileAtomically } from "../../platform/atomic_file.ts";
import { SECOND_MS } from "../../platform/clock.ts";
import { PabloError } from "../../platform/errors.ts";
import { formatJson, parseJson, readText } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { acquireLock } from "../../platform/lock.ts";
import { NESTED_TOOLSETS } from "../toolset.ts";

const LOCK_WAIT_MS = 10 * SECOND_MS;

const TIME = z.iso.datetime({ offset: true });
const PARTY = {
  client_id: z.string(),
  client_name: z.string(),
  redirect_uri: z.string(),
  resource: z.string(),
  /** The server's when consent was asked, so that a restart with a wider one gives this party no more. */
  toolset: z.enum(NESTED_TOOLSETS),
};

const ACCESS = z.object({
  clients: z.array(z.object({
    client_id: z.string(),
    client_name: z.string(),
    redirect_uris: z.array(z.string()),
    registered_at: TIME,
  })),
  requests: z.array(z.object({
    ...PARTY,
    /** What the user types. It is no secret: it gives its holder nothing. */
    user_code: z.string(),
    ticket_hash: z.string(),
    code_hash: z.string(),
    code_challenge: z.string(),
    state: z.string().optional(),
    approved: z.boolean(),
    /** Set once the authorisation code has been used. */
    grant_id: z.string().optional(),
    expires_at: TIME,
  })),
  grants: z.array(z.object({
    ...PARTY,
    id: z.string(),
    granted_at: TIME,
    access_hash: z.string(),
    access_expires_at: TIME,
    refresh_hash: z.string(),
    /** Of the part that all its refresh tokens share, by which a replaced one is recognised. */
    family_hash: z.string(),
    expires_at: TIME,
  })),
});

export type ConnectorAccess = z.infer<typeof ACCESS>;
export type ConsentRequest = ConnectorAccess["requests"][number];
export type ConnectorGrant = ConnectorAccess["grants"][number];

/** Without the requests and grants that have expired. */
export function readAccess(host: Host): ConnectorAccess {
  const path = accessPath(host);
  const text = readText(path);
  if (text === null) return { clients: [], requests: [], grants: [] };
  const { data } = ACCESS.safeParse(parseJson(text));
  if (!data) {
    throw new PabloError(`Cannot read "${path}": it is damaged`, { hint: "Delete it, and connect each client again." });
  }
  const isLive = ({ expires_at }: { expires_at: string }): boolean => new Date(expires_at) > host.now();
  return { clients: data.clients, requests: data.requests.filter(isLive), grants: data.grants.filter(isLive) };
}

/** Saves what `change` did even if it then throws, since refusing a reused token also ends its grant. */
export async function changeAccess<T>(host: Host, change: (access: ConnectorAccess) => T): Promise<T> {
  const path = accessPath(host);
  using _lock = await acquireLock(host, `${path}.lock`, LOCK_WAIT_MS);
  const access = readAccess(host);
  const before = formatJson(access);
  try {
    return change(access);
  } finally {
    const after = formatJson(access);
    if (after !== before) writeFileAtomically(path, after, { mode: 0o600 });
  }
}

function accessPath(host: Host): string {
  return join(host.paths.root, "connector", "access.json");
}
