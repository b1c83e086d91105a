// @ts-types="@modelcontextprotocol/sdk/types"
import type { CallToolResult, Tool as ListedTool } from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod";
import { messageOf, summaryOf } from "../../platform/errors.ts";
import { absolutePath, type Host } from "../../platform/host.ts";
import { sha256 } from "../../platform/sha256.ts";
import { catchStopSignals } from "../../platform/stop_signals.ts";
import type { Credentials } from "../credentials.ts";
import { type ApiKeys, withoutKeys } from "../model/keys.ts";
import { type RunPlan, type ServerOptions, workspaceOf } from "../run_options.ts";
import { SetupError } from "../setup_error.ts";
import { defineTool, type Tool } from "../tools/tool.ts";
import { ToolServer } from "./tool_server.ts";
import { httpLink, type ServerLink, stdioLink } from "./transports.ts";

/** It goes with every request, and shortening a conversation cannot take it out. */
const LONGEST_DESCRIPTION = 8000;

export interface StartedServer {
  name: string;
  required: boolean;
  /** Every tool that it has, allowed or not. */
  tools: Tool[];
  /** Why it did not start. */
  error?: SetupError;
}

interface ServerSetting {
  plan: RunPlan;
  credentials: Credentials;
  keys: ApiKeys;
}

/** Starts them side by side. Disposing of the result ends them all, as does Ctrl-C while they start. */
export async function startServers(
  given: Host,
  setting: ServerSetting,
): Promise<{ servers: StartedServer[] } & AsyncDisposable> {
  const { plan, keys } = setting;
  const host = withoutKeys(given, keys);
  const running: ToolServer[] = [];
  using stop = catchStopSignals();
  const starts = Object.entries(plan.options.mcp.servers).map(async ([name, options]): Promise<StartedServer> => {
    const server = new ToolServer(host, () => openLink(host, options, setting), options.startup_timeout_ms);
    running.push(server);
    try {
      // What a server says of its tools goes to the model.
      const listed: ListedTool[] = JSON.parse(
        JSON.stringify(await server.start(stop.signal)),
        (_key, value) => typeof value === "string" ? keys.redact(value) : value,
      );
      const tools = listed.map((tool) => asTool(server, name, tool, options.operation_timeout_ms));
      return { name, required: options.required, tools };
    } catch (cause) {
      const message = `Cannot start the MCP server "${name}": ${summaryOf(keys.redact(messageOf(cause)))}`;
      const error = cause instanceof SetupError
        ? new SetupError(cause.code, message, cause.hint)
        : new SetupError("invalid_configuration", message, `Check options.mcp.servers.${name}.`);
      return { name, required: options.required, tools: [], error };
    }
  });
  const endAll = async (): Promise<void> => void await Promise.all(running.map((server) => server.end()));
  const servers = await Promise.all(starts);
  if (stop.signal.aborted) {
    await endAll();
    throw new SetupError("cancelled", "Cancelled while the MCP servers were starting");
  }
  for (const rule of idleRules(plan, servers)) host.warn(`No tool is named "${rule}", so its rule does nothing`);
  return { servers, [Symbol.asyncDispose]: endAll };
}

/** The rules that spell out a server or a tool that is not there. A misspelt deny would let the real one through. */
function idleRules({ options }: RunPlan, servers: StartedServer[]): string[] {
  const rules = options.mcp.policies.flatMap(({ tools }) => [...tools.allow, ...tools.deny]);
  return [...new Set(rules.map(({ value }) => value))].filter((rule) => {
    const [, name = ""] = rule.split("/");
    const server = servers.find((one) => one.name === name);
    if (!server) return !name.includes("*");
    return !server.error && !rule.includes("*") && !server.tools.some(({ resource }) => `mcp/${resource}` === rule);
  });
}

function openLink(host: Host, options: ServerOptions, { plan, credentials, keys }: ServerSetting): ServerLink {
  const revealed = (names: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(names).map(([field, name]) => [field, credentials.reveal(name)]));
  if (options.transport === "http") return httpLink(host, options.url, revealed(options.headers));
  const { command, args, cwd, env } = options;
  return stdioLink(host, {
    argv: [command.includes("/") ? plan.locate({ base: "config", path: command }) : command, ...args],
    cwd: cwd ? plan.locate(cwd) : absolutePath(host, workspaceOf(plan)),
    env: revealed(env),
    redact: keys.redact,
  });
}

function asTool(server: ToolServer, serverName: string, listed: ListedTool, limitMs: number): Tool {
  const resource = `${serverName}/${listed.name}`;
  return defineTool({
    name: nameForModel(serverName, listed.name),
    kind: "other",
    description: (listed.description ?? "").slice(0, LONGEST_DESCRIPTION).toWellFormed(),
    input: z.record(z.string(), z.unknown()),
    inputSchema: listed.inputSchema,
    resource,
    subject: (input) => JSON.stringify(input),
    asCall: () => ({ action: "mcp", name: resource }),
    async run({ host, timeoutMs }, input): Promise<string> {
      const result = await server.call(listed.name, input, Math.min(limitMs, timeoutMs), host.signal);
      if (result.isError) throw new Error(textOf(result));
      return textOf(result);
    },
  });
}

/** Providers take 64 letters, digits, `_` and `-`. A digest keeps apart the names that would otherwise meet. */
function nameForModel(server: string, tool: string): string {
  const name = `mcp__${server}__${tool}`;
  if (/^[\w-]{1,64}$/.test(name) && !/__|_$/.test(server)) return name;
  return `${name.replace(/[^\w-]/g, "_").slice(0, 55)}_${sha256(`${server}/${tool}`).slice(0, 8)}`;
}

function textOf({ content, structuredContent }: CallToolResult): string {
  const parts = content.map((part) => {
    if (part.type === "text") return part.text;
    if (part.type === "resource_link") return part.uri;
    return part.type === "resource" && "text" in part.resource ? part.resource.text : `[${part.type} left out]`;
  });
  return parts.join("\n") || (structuredContent ? JSON.stringify(structuredContent) : "(no output)");
}
