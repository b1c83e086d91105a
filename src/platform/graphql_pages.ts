import * as z from "zod";
import { PabloError } from "./errors.ts";

export interface Page<T> {
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
  nodes: T[];
}

export const PAGE_INFO = "pageInfo { hasNextPage endCursor }";

/** The shape of a GraphQL connection that was asked for {@link PAGE_INFO}. */
export function pageOf<T>(node: z.ZodType<T>): z.ZodType<Page<T>> {
  const pageInfo = z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() });
  return z.object({ pageInfo, nodes: z.array(node) });
}

/** The nodes of a page and of all that follow it. */
export async function allNodes<T>(first: Page<T>, next: (after: string) => Promise<Page<T>>): Promise<T[]> {
  const nodes = [...first.nodes];
  const followed = new Set<string>();
  for (let { pageInfo } = first; pageInfo.hasNextPage;) {
    const cursor = pageInfo.endCursor;
    if (!cursor || followed.has(cursor)) throw new PabloError("the list has more pages, but no way to reach them");
    followed.add(cursor);
    const page = await next(cursor);
    nodes.push(...page.nodes);
    pageInfo = page.pageInfo;
  }
  return nodes;
}
