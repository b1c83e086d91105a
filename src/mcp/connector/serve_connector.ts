import { messageOf, PabloError } from "../../platform/errors.ts";
import type { Host } from "../../platform/host.ts";
import { readAccess } from "./access_file.ts";
import { type ConnectorSite, createConnectorApp } from "./app.ts";

export interface ConnectorOptions extends Pick<ConnectorSite, "port" | "toolset" | "run"> {
  /** The origin of the tunnel or proxy in front, if there is one. */
  origin?: string;
}

export interface RunningConnector {
  url: string;
  localUrl: string;
  /** Resolves once the calls under way have finished, so that no command is cut off halfway. */
  stop(): Promise<void>;
}

/** Starts to listen, on loopback only. Port 0 takes any free one. */
export function serveConnector(host: Host, options: ConnectorOptions): RunningConnector {
  // A damaged file is reported now, not at the first request.
  readAccess(host);
  const server = listen(options.port, (request) => app.fetch(request));
  const { port } = server.addr;
  const local = `http://127.0.0.1:${port}`;
  const site: ConnectorSite = { ...options, port, origin: options.origin ?? local, pending: new Set() };
  const app = createConnectorApp(host, site);
  return {
    url: `${site.origin}/mcp`,
    localUrl: `${local}/mcp`,
    async stop(): Promise<void> {
      await server.shutdown();
      await Promise.all(site.pending);
    },
  };
}

function listen(port: number, answer: Deno.ServeHandler): Deno.HttpServer<Deno.NetAddr> {
  try {
    return Deno.serve({ hostname: "127.0.0.1", port, onListen: () => {} }, answer);
  } catch (error) {
    const cause = error instanceof Deno.errors.AddrInUse ? "it is in use" : messageOf(error);
    throw new PabloError(`Cannot listen on port ${port}: ${cause}`, { hint: "Choose another port with --port." });
  }
}
