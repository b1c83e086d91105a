// @ts-types="@modelcontextprotocol/sdk/client/streamableHttp"
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
// @ts-types="@modelcontextprotocol/sdk/shared/transport"
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import { JSONRPCMessageSchema } from "@modelcontextprotocol/sdk/types.js";
import { SECOND_MS } from "../../platform/clock.ts";
import { messageOf } from "../../platform/errors.ts";
import { parseJson } from "../../platform/files.ts";
import { type Host, startTimer } from "../../platform/host.ts";
import { lineSplitter, runInGroup } from "../../platform/process_group.ts";
import type { Argv } from "../../platform/program.ts";
import { boundedFetch } from "../model/bounded_fetch.ts";

const GRACE_MS = 2 * SECOND_MS;
/** Between one request and the next, on both streams together. */
const MOST_OUTPUT = 8_000_000;
const FLOODED = "it sent too much output";

export interface ServerLink {
  transport: Transport;
  /** Why the link ended by itself, if it did. */
  failure?: string;
  /** Resolves once nothing of it is left. */
  end(): Promise<void>;
}

interface ServerProgram {
  argv: Argv;
  cwd: string;
  env: Record<string, string>;
  redact(text: string): string;
}

/** Not the SDK's own, which passes variables on and leaves a server's children running. */
export function stdioLink(host: Host, { argv, cwd, env, redact }: ServerProgram): ServerLink {
  const stop = new AbortController();
  const input = new TextEncoderStream();
  const writer = input.writable.getWriter();
  let [received, complaint] = [0, ""];
  let ended: Promise<unknown> = Promise.resolve();
  const count = (text: string): void => {
    if ((received += text.length) > MOST_OUTPUT) throw new Error(FLOODED);
  };
  const lines = lineSplitter((line) => {
    // Many servers print a banner or a log among their messages.
    const message = line.trimStart().startsWith("{") && JSONRPCMessageSchema.safeParse(parseJson(line)).data;
    if (message) transport.onmessage?.(message);
  });
  const run = async (): Promise<string | undefined> => {
    const { code, aborted } = await runInGroup(host, argv, {
      cwd,
      env: { ...Object.fromEntries(["PWD", ...Object.keys(host.env)].map((name) => [name, undefined])), ...env },
      input: input.readable,
      signal: stop.signal,
      graceMs: GRACE_MS,
      onStdout(text): void {
        count(text);
        lines.write(text);
      },
      onStderr(text): void {
        count(text);
        complaint = (complaint + text).slice(-20_000);
      },
    });
    const lastWords = redact(complaint).trim().slice(-200);
    return aborted ? undefined : `it exited with ${code}${lastWords && `: ${lastWords}`}`;
  };
  const transport: Transport = {
    start(): Promise<void> {
      ended = run().catch(messageOf).then((failure) => {
        link.failure = failure;
        transport.onclose?.();
      });
      return Promise.resolve();
    },
    send(message): Promise<void> {
      if ("method" in message) received = 0;
      // A write fails when the server has gone, and its exit says more.
      writer.write(`${JSON.stringify(message)}\n`).catch(() => {});
      return Promise.resolve();
    },
    async close(): Promise<void> {
      stop.abort();
      await ended;
    },
  };
  const link: ServerLink = { transport, end: () => transport.close() };
  return link;
}

export function httpLink(host: Host, url: string, headers: Record<string, string>): ServerLink {
  const flood = new AbortController();
  const transport = new StreamableHTTPClientTransport(new URL(url), {
    requestInit: { headers },
    fetch: boundedFetch(flood),
  });
  const link: ServerLink = {
    transport,
    async end(): Promise<void> {
      using _patience = startTimer(host, GRACE_MS, () => transport.close());
      await transport.terminateSession().catch(() => {});
      await transport.close();
    },
  };
  flood.signal.addEventListener("abort", () => {
    link.failure = FLOODED;
    transport.close();
  });
  return link;
}
