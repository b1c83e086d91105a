import { loadConfig } from "../config/load_config.ts";
import { messageOf } from "../platform/errors.ts";
import { createHost, type Host } from "../platform/host.ts";
import { buildInbox, splitInbox } from "./inbox.ts";

/** It leaves out the title: a message wakes an agent, and anyone can write a title. */
export type Notice = Record<"project" | "branch" | "state" | "reason" | "command", string>;

/**
 * Returns a function that tells which tasks have begun to wait for the user, or wait for a new reason, since it was
 * last called. Tasks that were waiting from the start are not told. It reads local files only.
 */
export async function watchWaiting(host: Host): Promise<() => Promise<Notice[]>> {
  const warned = new Set<string>();
  const warnOnce = (message: string): void => {
    if (!warned.has(message)) host.warn(message);
    warned.add(message);
  };
  const quiet = createHost({ env: host.env, cwd: host.cwd, warn: warnOnce });
  let known = new Set<string>();
  const news = async (): Promise<Notice[]> => {
    try {
      const notices = await readNotices(quiet);
      const fresh = [...notices].filter(([key]) => !known.has(key)).map(([, notice]) => notice);
      known = new Set(notices.keys());
      return fresh;
    } catch (error) {
      warnOnce(`Cannot see which tasks are waiting: ${messageOf(error)}`);
      return [];
    }
  };
  await news();
  return news;
}

async function readNotices(host: Host): Promise<Map<string, Notice>> {
  const { waiting } = splitInbox(buildInbox(host, await loadConfig(host)));
  return new Map(
    waiting.flatMap(({ entry: { project, branch, state, attention }, needKey }) =>
      attention ? [[JSON.stringify([project, branch, needKey]), { project, branch, state, ...attention }]] : []
    ),
  );
}
