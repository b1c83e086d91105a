import { serveMcp } from "../../mcp/serve.ts";
import { DEFAULT_TOOLSET, TOOLSETS } from "../../mcp/toolset.ts";
import { UsageError } from "../../platform/errors.ts";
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
  if (Deno.stdin.isTerminal()) terminal.note("Waiting for an MCP client on stdin. To set one up: pablo connect");
  // Everything goes by the host's folder. The process's own could be a worktree that is closed while it serves.
  Deno.chdir("/");
  const commands = COMMAND_GROUPS.flatMap((group) => group.commands);
  await serveMcp(host, {
    toolset,
    run: (own, invocation) => runUnattended(own, commands, invocation),
    input: Deno.stdin.readable,
    write: terminal.write,
  });
}
