import { connect, disconnect } from "../../install/harnesses/connect.ts";
import { type Connection, inspectConnection } from "../../install/harnesses/connection.ts";
import { type Harness, listHarnesses } from "../../install/harnesses/harnesses.ts";
import { listGrants } from "../../mcp/connector/grants.ts";
import { UsageError } from "../../platform/errors.ts";
import { collapseHome } from "../../platform/paths.ts";
import { findProgram } from "../../platform/program.ts";
import type { Call } from "../command.ts";
import { approve, printConnectorSteps, printGrants, revoke } from "../connector_access.ts";
import { printChanges } from "../install_output.ts";
import { type Column, renderTable } from "../table.ts";

const COLUMNS: Column[] = [
  { title: "Harness" },
  { title: "Default path", dropOrder: 1 },
  { title: "Status" },
  { title: "Where", minWidth: 24, dropOrder: 2 },
];

const PATH_LABELS: Record<Harness["access"], string> = { cli: "CLI and skill", mcp: "MCP server" };

export async function run(call: Call): Promise<void> {
  const [code, grant] = [call.text("approve"), call.text("revoke")];
  const isConnector = call.text("harness") === "claude-ai";
  const given = ["approve", "revoke", "remove", "dry-run"].filter(call.flag);
  if ((code ?? grant) !== undefined && (given.length > 1 || (call.flag("harness") && !isConnector))) {
    throw new UsageError(`--${given[0]} goes alone, without a harness or another action`);
  }
  if (code !== undefined) return await approve(call, code);
  if (grant !== undefined) return await revoke(call, grant);
  if (isConnector && call.flag("remove")) {
    throw new UsageError("claude-ai has a grant, not a file to remove", "End it with: pablo connect --revoke <id>");
  }
  if (isConnector) return printConnectorSteps(call);

  const harnesses = await listHarnesses(call.host, Deno.build.os);
  const harness = harnesses.find(({ name }) => name === call.text("harness"));
  if (harness) return await wire(call, harness);
  if (call.flag("remove") || call.flag("dry-run")) {
    throw new UsageError("--remove and --dry-run need a harness", "See them all with: pablo connect");
  }
  printConnections(call, harnesses.map((each) => inspectConnection(call.host, each)));
}

async function wire(call: Call, harness: Harness): Promise<void> {
  const { host, terminal } = call;
  const { label, access } = harness;
  const [dryRun, removes] = [call.flag("dry-run"), call.flag("remove")];
  const changes = removes ? disconnect(host, harness, { dryRun }) : await connect(host, harness, { dryRun });
  const { status, problem } = inspectConnection(host, harness);
  if (problem && !dryRun) host.warn(`${label}: ${problem.message}. ${problem.hint}`);
  if (status === "other-path") host.warn(`${label} also reaches PABLO by a path that connect does not manage`);
  if (access === "cli" && !removes && !findProgram(host, "pablo")) {
    host.warn("The skill runs pablo, which is not on your PATH. Run: pablo system:install");
  }
  if (call.wantsJson) return terminal.printJson({ harness: harness.name, dry_run: dryRun, status, changes });

  printChanges(call, changes);
  if (changes.every(({ kind }) => kind === "unchanged")) terminal.print("There is nothing to change.");
  else if (dryRun) terminal.print("This was a dry run: nothing was written.");
  else if (removes) terminal.print(`Disconnected ${label}.`);
  else terminal.print(`Connected ${label} by the ${PATH_LABELS[access]}. Restart it if it is running.`);
}

function printConnections(call: Call, connections: Connection[]): void {
  const { host, terminal } = call;
  const grants = listGrants(host);
  if (call.wantsJson) return terminal.printJson({ harnesses: connections, grants });
  const rows = connections.map(({ harness, default_path: path, status, location, problem }) => ({
    cells: [harness, PATH_LABELS[path], status.replace("-", " "), collapseHome(location, host.env)],
    note: problem ? `${problem.message}. ${problem.hint}` : undefined,
  }));
  terminal.print(`${renderTable(terminal, COLUMNS, rows)}\n\nTo connect one: pablo connect <harness>`);
  printGrants(call, grants);
}
