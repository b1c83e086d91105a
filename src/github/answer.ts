import * as z from "zod";
import { messageOf, PabloError } from "../platform/errors.ts";

/** Parses what a service sent, naming the first field that is not as expected. */
export function parseAnswer<T>(service: string, shape: z.ZodType<T>, value: unknown): T {
  const parsed = shape.safeParse(value);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const place = issue?.path.length ? ` at ${issue.path.join(".")}` : "";
  throw new PabloError(`${service} sent an unexpected answer${place}: ${issue?.message}`);
}

/** Runs `work`, and words its failure as `Cannot <action>: <cause>`, keeping the hint. */
export async function attempting<T>(action: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof PabloError)) throw error;
    throw new PabloError(`Cannot ${action}: ${messageOf(error)}`, { hint: error.hint, cause: error });
  }
}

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
