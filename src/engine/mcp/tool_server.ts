// @ts-types="@modelcontextprotocol/sdk/client/index"
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
// @ts-types="@modelcontextprotocol/sdk/client/streamableHttp"
import { StreamableHTTPError } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import {
  type CallToolResult,
  CallToolResultSchema,
  ListToolsResultSchema,
  McpError,
  type Tool as ListedTool,
} from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod";
import { SECOND_MS } from "../../platform/clock.ts";
import { messageOf } from "../../platform/errors.ts";
import { type Host, startTimer } from "../../platform/host.ts";
import { VERSION } from "../../platform/version.ts";
import type { ServerLink } from "./transports.ts";

const MOST_TOOLS = 1000;
/** The limits here also end the server, so the SDK's must not come first. */
const NO_TIMEOUT = { timeout: 2 ** 31 - 1 };

interface Connection {
  client: Client;
  link: ServerLink;
  tools: Promise<ListedTool[]>;
  isOver: boolean;
}

/** One MCP server. After it has hung, died or flooded, the next call starts it again. */
export class ToolServer {
  #current: Connection | undefined;

  constructor(readonly host: Host, readonly openLink: () => ServerLink, readonly startupMs: number) {}

  start(signal: AbortSignal): Promise<ListedTool[]> {
    return this.#connect(signal).tools;
  }

  async call(name: string, input: Record<string, unknown>, ms: number, signal?: AbortSignal): Promise<CallToolResult> {
    const connection = this.#connect();
    const request = { method: "tools/call", params: { name, arguments: input } } as const;
    await this.#within(connection, this.startupMs, () => connection.tools, signal);
    const work = (): Promise<CallToolResult> => connection.client.request(request, CallToolResultSchema, NO_TIMEOUT);
    return await this.#within(connection, ms, work, signal);
  }

  async end(): Promise<void> {
    await this.#current?.link.end();
  }

  #connect(signal?: AbortSignal): Connection {
    if (this.#current && !this.#current.isOver) return this.#current;
    const [client, link] = [new Client({ name: "pablo", version: VERSION }), this.openLink()];
    const connection: Connection = { client, link, tools: Promise.resolve([]), isOver: false };
    client.onclose = () => connection.isOver = true;
    const list = (): Promise<ListedTool[]> => listTools(client, link);
    connection.tools = this.#within(connection, this.startupMs, list, signal).catch(async (error) => {
      await link.end();
      throw error;
    });
    return this.#current = connection;
  }

  /** Ends the server when the time is up or the task is cancelled, so that its work does not go on unseen. */
  async #within<T>({ link }: Connection, ms: number, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    const cut = Promise.withResolvers<never>();
    let cause: string | undefined;
    const giveUp = (why: string): void => cut.reject(new Error(cause ??= why));
    const cancel = (): void => giveUp("the task had ended");
    using _timer = startTimer(this.host, ms, () => giveUp(`it did not answer within ${ms / SECOND_MS} s`));
    signal?.addEventListener("abort", cancel);
    try {
      return await Promise.race([cut.promise, work()]);
    } catch (error) {
      // An error that the server itself sent leaves it fit for the next call.
      if (!(error instanceof McpError)) await link.end();
      throw new Error(cause ?? link.failure ?? describeFailure(error));
    } finally {
      signal?.removeEventListener("abort", cancel);
    }
  }
}

/** The SDK's own messages leave out the status and the network's cause, and list a schema's issues as JSON. */
function describeFailure(error: unknown): string {
  if (error instanceof z.core.$ZodError) {
    const [issue] = error.issues;
    return `its answer is not valid MCP, at "${issue?.path.join(".")}": ${issue?.message}`;
  }
  const message = messageOf(error);
  if (error instanceof StreamableHTTPError && error.code && error.code > 0) {
    const said = message.replace(/^Streamable HTTP error: (Error POSTing to endpoint:)?/, "").trim();
    return `it answered with HTTP ${error.code}${said && `: ${said}`}`;
  }
  return error instanceof TypeError && error.cause ? `${message}: ${messageOf(error.cause)}` : message;
}

async function listTools(client: Client, link: ServerLink): Promise<ListedTool[]> {
  await client.connect(link.transport, NO_TIMEOUT);
  if (!client.getServerCapabilities()?.tools) return [];
  const tools: ListedTool[] = [];
  let cursor: string | undefined;
  do {
    const page = await client.request({ method: "tools/list", params: { cursor } }, ListToolsResultSchema, NO_TIMEOUT);
    if (tools.length + page.tools.length > MOST_TOOLS) throw new Error(`it has more than ${MOST_TOOLS} tools`);
    tools.push(...page.tools);
    cursor = page.nextCursor;
  } while (cursor);
  return tools;
}
