import { once } from "node:events";
import type { RunCommand } from "../../mcp/call_tool.ts";
import { CONNECTOR_PORT, publicOrigin } from "../../mcp/connector/address.ts";
import { serveMcp } from "../../mcp/serve.ts";
import { DEFAULT_TOOLSET, type Toolset, TOOLSETS } from "../../mcp/toolset.ts";
import { UsageError } from "../../platform/errors.ts";
import { catchStopSignals } from "../../platform/stop_signals.ts";
import type { Call } from "../command.ts";
import { COMMAND_GROUPS } from "../command_groups.ts";
import { runUnattended } from "../run_unattended.ts";

export async function run(call: Call): Promise<void> {
  const { host, terminal } = call;
  const wanted = call.text("toolset") ?? (host.env.PABLO_MCP_TOOLSET || DEFAULT_TOOLSET);
  const toolset = TOOLSETS.find((name) => name === wanted);
  if (!toolset) {
    throw new UsageError(`Cannot serve the toolset "${wanted}"`, `Set PABLO_MCP_TOOLSET to ${TOOLSETS.join(", ")}.`);
  }
  // Everything goes by the host's folder. The process's own could be a worktree that is closed while it serves.
  Deno.chdir("/");
  const commands = COMMAND_GROUPS.flatMap((group) => group.commands);
  const run: RunCommand = (own, invocation) => runUnattended(own, commands, invocation);
  if (call.flag("http")) return await serveHttp(call, toolset, run);
  if (call.flag("port") || call.flag("public-url")) throw new UsageError("--port and --public-url need --http");
  if (Deno.stdin.isTerminal()) terminal.note("Waiting for an MCP client on stdin. To set one up: pablo connect");
  await serveMcp(host, { toolset, run, input: Deno.stdin.readable, write: terminal.write });
}

async function serveHttp(call: Call, toolset: Toolset, run: RunCommand): Promise<void> {
  if (toolset === "channel") throw new UsageError("Cannot serve the channel over HTTP", "Choose another --toolset.");
  const port = call.integer("port", { max: 65_535 }) ?? CONNECTOR_PORT;
  const origin = call.flag("public-url") ? publicOrigin(call.required("public-url")) : undefined;
  const { serveConnector } = await import("../../mcp/connector/serve_connector.ts");
  const { url, localUrl, stop } = serveConnector(call.host, { port, origin, toolset, run });
  {
    // Only the first signal is caught, so a second one ends the process without waiting for its calls.
    using stopping = catchStopSignals();
    call.terminal.print(`The connector serves the ${toolset} toolset at ${url}${origin ? `, from ${localUrl}` : ""}`);
    await once(stopping.signal, "abort");
  }
  await stop();
}
