// @ts-types="@modelcontextprotocol/sdk/server/index"
import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { SECOND_MS } from "../platform/clock.ts";
import type { Notice } from "../inbox/watch_waiting.ts";
import type { Host } from "../platform/host.ts";

const RECHECK_MS = 2 * SECOND_MS;

export const CHANNEL_CAPABILITIES = { experimental: { "claude/channel": {} }, logging: {} };

/** Sends each notice as a channel message, and as a log message for the clients that know no channels. */
export async function announce(
  host: Host,
  server: Server,
  news: () => Promise<Notice[]>,
  signal: AbortSignal,
): Promise<void> {
  while (!signal.aborted) {
    for (const { project, branch, state, reason, command } of await news()) {
      const content = `Task ${branch} in ${project} is waiting for the user: ${reason}. Next: ${command}`;
      const params = { content, meta: { project, branch, state } };
      await server.notification({ method: "notifications/claude/channel", params });
      await server.sendLoggingMessage({ level: "notice", logger: "pablo", data: content });
    }
    await host.sleep(RECHECK_MS, signal);
  }
}
