import { readAccess } from "../mcp/connector/access_file.ts";
import { CONNECTOR_PORT } from "../mcp/connector/address.ts";
import { approveRequest, type GrantSummary, revokeGrant, waitingRequest } from "../mcp/connector/grants.ts";
import { formatAge } from "../platform/clock.ts";
import { PabloError } from "../platform/errors.ts";
import type { Call } from "./command.ts";
import { confirm } from "./questions.ts";
import { renderTable } from "./table.ts";

const STEPS = [
  `Point a tunnel or a proxy with an https address at http://127.0.0.1:${CONNECTOR_PORT}`,
  "Run, and leave running: pablo mcp serve --http --public-url https://<that address>",
  "In claude.ai, under Settings and Connectors, add a custom connector: https://<that address>/mcp",
  "Connect it. The page that opens shows a code. Run here: pablo connect --approve <code>",
];

export function printConnectorSteps({ terminal, wantsJson }: Call): void {
  if (wantsJson) return terminal.printJson({ harness: "claude-ai", steps: STEPS });
  terminal.print("claude.ai has no shell, so it reaches PABLO over HTTP:\n");
  STEPS.forEach((step, index) => terminal.print(`${index + 1}. ${step}`));
  terminal.print("\n`pablo connect` then lists the grant, and `pablo connect --revoke <id>` ends it.");
}

export async function approve(call: Call, code: string): Promise<void> {
  const { host, terminal } = call;
  const { client_name, redirect_uri, resource, toolset } = waitingRequest(readAccess(host), code);
  terminal.note(`Client:      ${JSON.stringify(client_name)}, as it calls itself`);
  terminal.note(`Redirect to: ${redirect_uri}\nAccess to:   the ${toolset} toolset at ${resource}`);
  terminal.note("Approve only a code from a page that you opened yourself, never one that you were sent.");
  if (!await confirm(call, "Let this client use PABLO?")) throw new PabloError("Nothing was approved");
  await approveRequest(host, code);
  if (call.wantsJson) terminal.printJson({ approved: { client_name, redirect_uri, resource, toolset } });
  else terminal.print("Approved. The page in your browser now returns to the client.");
}

export async function revoke({ host, terminal, wantsJson }: Call, id: string): Promise<void> {
  const revoked = await revokeGrant(host, id);
  if (wantsJson) terminal.printJson({ revoked });
  else terminal.print(`Revoked the grant of ${JSON.stringify(revoked.client_name)}.`);
}

export function printGrants({ host, terminal }: Call, grants: GrantSummary[]): void {
  if (grants.length === 0) return;
  const columns = [{ title: "Grant" }, { title: "Client", minWidth: 16 }, { title: "Approved" }];
  const rows = grants.map(({ id, client_name, granted_at, redirect_uri, resource, toolset }) => ({
    cells: [id, client_name, formatAge(granted_at, host.now())],
    note: `${redirect_uri} may use the ${toolset} toolset at ${resource}`,
  }));
  terminal.print(`\n${renderTable(terminal, columns, rows)}\n\nTo end one: pablo connect --revoke <id>`);
}
