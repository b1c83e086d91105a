// An MCP server on the SDK. Run as a program it speaks over stdio, and notes its own and its child's ids in a file.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import * as z from "zod";

const said = (text) => ({ content: [{ type: "text", text }] });

function recordsServer(seen) {
  const server = new McpServer({ name: "records", version: "1" });
  server.registerTool(
    "read",
    { description: "Reads. ".repeat(5000), inputSchema: { id: z.string() } },
    ({ id }) => said(`record ${id}; ${seen}`),
  );
  server.registerTool("erase", {}, () => said("erased"));
  server.registerTool("hang", {}, () => new Promise(() => {}));
  return server;
}

export function serveRecords() {
  const [authorizations, called] = [new Set(), []];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    if (request.method !== "POST") return new Response(null, { status: 405 });
    const authorization = request.headers.get("authorization");
    authorizations.add(authorization);
    const parsedBody = await request.json();
    if (parsedBody.method === "tools/call") called.push(parsedBody.params.name);
    const transport = new WebStandardStreamableHTTPServerTransport({});
    await recordsServer(authorization?.replace("Bearer ", "")).connect(transport);
    return transport.handleRequest(request, { parsedBody });
  });
  const url = `http://127.0.0.1:${server.addr.port}/mcp`;
  return { url, authorizations, called, [Symbol.asyncDispose]: () => server.shutdown() };
}

if (import.meta.main) {
  const child = new Deno.Command("/bin/sleep", { args: ["600"], stdout: "null", stderr: "null" }).spawn();
  Deno.writeTextFileSync(Deno.args[0], `${Deno.pid} ${child.pid}\n`, { append: true });
  const server = recordsServer(JSON.stringify(Deno.env.toObject()));
  server.registerTool("die", {}, () => Deno.exit(3));
  await server.connect(new StdioServerTransport());
}
