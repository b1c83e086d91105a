import { messageOf, PabloError } from "../platform/errors.ts";
import type { Host } from "../platform/host.ts";
import { createApp } from "./app.tsx";

/** There is no login, so no other machine may connect. */
const LOOPBACK = "127.0.0.1";

/** Starts to listen. Port 0 takes any free one. */
export function serveDashboard(host: Host, port: number): { url: string; finished: Promise<void> } {
  try {
    const server = Deno.serve({ hostname: LOOPBACK, port, onListen: () => {} }, createApp(host).fetch);
    return { url: `http://${LOOPBACK}:${server.addr.port}`, finished: server.finished };
  } catch (error) {
    const isTaken = error instanceof Deno.errors.AddrInUse;
    throw new PabloError(`Cannot listen on port ${port}: ${isTaken ? "it is in use" : messageOf(error)}`, {
      hint: `${
        isTaken ? `The dashboard may already be at http://${LOOPBACK}:${port}. ` : ""
      }Choose another port with --port.`,
    });
  }
}
