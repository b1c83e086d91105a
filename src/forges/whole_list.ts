import type { Excerpt } from "./pull_request.ts";

/** An excerpt that leaves nothing out. */
export function wholeList<T>(nodes: T[]): Excerpt<T> {
  return { totalCount: nodes.length, nodes };
}
