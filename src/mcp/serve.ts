import { Readable, Writable } from "node:stream";
import { finished } from "node:stream/promises";
// Deno finds the SDK's types only under the name without ".js", and would otherwise take everything for `any`.
// @ts-types="@modelcontextprotocol/sdk/server/mcp"
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
// @ts-types="@modelcontextprotocol/sdk/server/stdio"
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import * as z from "zod";
import type { Toolset } from "./toolset.ts";
import { messageOf, summaryOf } from "../platform/errors.ts";
import type { Host } from "../platform/host.ts";
import { VERSION } from "../platform/version.ts";
import { callTool, type RunCommand } from "./call_tool.ts";
import { announce, CHANNEL_CAPABILITIES } from "./channel.ts";
import { buildInstructions, RULES_URI } from "./instructions.ts";
import { describeRules, readUserRules } from "./rules.ts";
import { toolName, toolsOf } from "./tools.ts";
import { watchWaiting } from "../inbox/watch_waiting.ts";

export interface ServeOptions {
  toolset: Toolset;
  run: RunCommand;
  input: AsyncIterable<Uint8Array>;
  write(text: string): void;
}

/** Serves until the input ends and the calls under way have finished, so that no command is cut off halfway. */
export async function serveMcp(host: Host, options: ServeOptions): Promise<void> {
  const pending = new Set<Promise<unknown>>();
  const mcp = createServer(host, options, pending);
  const ending = new AbortController();
  if (options.toolset === "channel") {
    const news = await watchWaiting(host);
    mcp.server.oninitialized = () => void pending.add(announce(host, mcp.server, news, ending.signal));
  }
  const input = Readable.from(options.input, { objectMode: false });
  const output = new Writable({
    decodeStrings: false,
    write(text: string, _encoding, done): void {
      options.write(text);
      done();
    },
  });
  // The transport closes by itself on a message that is too large.
  const closed = new Promise<void>((resolve) => mcp.server.onclose = resolve);
  await mcp.connect(new StdioServerTransport(input, output));
  await Promise.race([finished(input), closed]);
  ending.abort();
  // One turn for the last request to reach its tool, and one for the last result to be written.
  await host.sleep(0);
  await Promise.all(pending);
  await host.sleep(0);
}

/** The same server on every transport. It keeps its calls in `pending` while they are under way. */
export function createServer(
  host: Host,
  { toolset, run }: Pick<ServeOptions, "toolset" | "run">,
  pending: Set<Promise<unknown>>,
): McpServer {
  const mcp = new McpServer({ name: "pablo", title: "PABLO", version: VERSION.slice(1) }, {
    instructions: buildInstructions(toolset, userRulesIfReadable(host)),
    capabilities: toolset === "channel" ? CHANNEL_CAPABILITIES : {},
  });
  mcp.server.onerror = (error) => host.warn(`Cannot handle an MCP message: ${summaryOf(error)}`);
  const about = { description: "All of PABLO's rules, and the user's", mimeType: "text/markdown" };
  mcp.registerResource("rules", RULES_URI, about, () => ({
    contents: [{ uri: RULES_URI, mimeType: about.mimeType, text: describeRules(readUserRules(host)) }],
  }));
  for (const tool of toolsOf(toolset)) {
    const { description, effect, reachesOut } = tool;
    const annotations = {
      readOnlyHint: effect === "reads",
      destructiveHint: effect === "rewrites",
      openWorldHint: reachesOut,
    };
    // Strict, so that an option which is not offered is refused rather than dropped.
    mcp.registerTool(toolName(tool), { description, annotations, inputSchema: z.strictObject(tool.input) }, (input) => {
      const call = callTool(host, run, tool, input).finally(() => pending.delete(call));
      pending.add(call);
      return call;
    });
  }
  return mcp;
}

/** A server that does not start tells the agent nothing; the session's start reports the same error. */
function userRulesIfReadable(host: Host): string[] {
  try {
    return readUserRules(host);
  } catch (error) {
    host.warn(messageOf(error));
    return [];
  }
}
