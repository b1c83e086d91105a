import { PabloError } from "../../platform/errors.ts";
import type { Host } from "../../platform/host.ts";
import {
  changeAccess,
  type ConnectorAccess,
  type ConnectorGrant,
  type ConsentRequest,
  readAccess,
} from "./access_file.ts";

export type GrantSummary = Pick<
  ConnectorGrant,
  "id" | "client_name" | "redirect_uri" | "resource" | "toolset" | "granted_at" | "expires_at"
>;

export function listGrants(host: Host): GrantSummary[] {
  return readAccess(host).grants.map(summarise);
}

export function revokeGrant(host: Host, id: string): Promise<GrantSummary> {
  return changeAccess(host, (access) => {
    const grant = access.grants.find((each) => each.id === id);
    if (!grant) {
      throw new PabloError(`Cannot revoke "${id}": there is no such grant`, { hint: "See them with: pablo connect" });
    }
    endGrant(access, id);
    return summarise(grant);
  });
}

export function endGrant(access: ConnectorAccess, id: string): void {
  access.grants = access.grants.filter((grant) => grant.id !== id);
}

/** The request that waits for this code, typed in either case and with or without its dash. */
export function waitingRequest({ requests }: ConnectorAccess, typed: string): ConsentRequest {
  const bare = (code: string): string => code.replace(/[\s-]/g, "").toUpperCase();
  const request = requests.find(({ user_code, approved }) => !approved && bare(user_code) === bare(typed));
  if (request) return request;
  throw new PabloError(`Cannot approve "${typed}": the code is wrong, used or expired`, {
    hint: "Compare it with the consent page, or connect again from the client for a new one.",
  });
}

export function approveRequest(host: Host, code: string): Promise<void> {
  return changeAccess(host, (access) => void (waitingRequest(access, code).approved = true));
}

function summarise(grant: ConnectorGrant): GrantSummary {
  const { id, client_name, redirect_uri, resource, toolset, granted_at, expires_at } = grant;
  return { id, client_name, redirect_uri, resource, toolset, granted_at, expires_at };
}
