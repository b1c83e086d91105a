import pMap from "p-map";
import * as z from "zod";
import { parseAnswer } from "../../platform/answer.ts";
import { messageOf, PabloError } from "../../platform/errors.ts";
import { type Known, known, unknownBecause } from "../../platform/known.ts";
import { type GitLabClient, notShown } from "./graphql.ts";

/** The most nodes that GitLab puts on a page. */
export const PAGE_SIZE = 100;
const OVERLOAD = /exceeds max complexity|timed out|Timeout on|HTTP 50[24]/i;
const Listing = z.object({ list: z.object({ nodes: z.array(z.looseObject({ iid: z.string() }).nullable()) }) });

export interface NumberedQuery {
  /** The project's full path. */
  path: string;
  list: "mergeRequests" | "issues";
  fields: string;
  /** Fields of the project, to ask beside the list. */
  beside?: string;
  /** A query's complexity grows with the number of items, and GitLab allows 250. */
  size: number;
  concurrency?: number;
}

export interface NumberedAnswer {
  node: Record<string, unknown>;
  /** The message for each of the node's fields that an error spoiled. Such a field may look empty. */
  spoiled: Map<string, string>;
  project: unknown;
}

export function inChunks<T>(items: readonly T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, n) => items.slice(n * size, (n + 1) * size));
}

/** An entry for each number. A batch that is too heavy for the server is halved. */
export async function askByNumber(
  client: GitLabClient,
  query: NumberedQuery,
  numbers: readonly number[],
): Promise<Map<number, Known<NumberedAnswer>>> {
  const answers = new Map<number, Known<NumberedAnswer>>();
  const send = async (batch: number[]): Promise<void> => {
    try {
      for (const [number, answer] of await askBatch(client, query, batch)) answers.set(number, answer);
    } catch (error) {
      if (batch.length > 1 && OVERLOAD.test(messageOf(error))) {
        for (const half of inChunks(batch, Math.ceil(batch.length / 2))) await send(half);
      } else for (const number of batch) answers.set(number, unknownBecause(error));
    }
  };
  await pMap(inChunks([...new Set(numbers)], query.size), send, { concurrency: query.concurrency ?? 1 });
  return answers;
}

async function askBatch(
  client: GitLabClient,
  { path, list, fields, beside = "" }: NumberedQuery,
  batch: number[],
): Promise<[number, Known<NumberedAnswer>][]> {
  const selection = `${beside} list: ${list}(iids: $iids, first: $count) { nodes { iid ${fields} } }`;
  const { project, errors } = await client.askPartial(path, selection, {
    iids: batch.map(String),
    count: batch.length,
  });
  const general = errors.find(({ message, path }) => path.length < 3 || (batch.length > 1 && OVERLOAD.test(message)));
  if (general) throw new PabloError(general.message);
  const { nodes } = parseAnswer("GitLab", Listing, project).list;
  return batch.map((number) => {
    const index = nodes.findIndex((node) => node?.iid === String(number));
    const node = nodes[index];
    if (!node) {
      const nulled = errors.find(({ path }) => nodes[Number(path[2])] === null);
      return [number, unknownBecause(nulled?.message ?? notShown(`${list === "issues" ? "#" : "!"}${number}`))];
    }
    const own = errors.filter(({ path }) => path[2] === index);
    return [
      number,
      known({ node, project, spoiled: new Map(own.map(({ path, message }) => [String(path[3]), message])) }),
    ];
  });
}

/** The item, if all of it was read and has the expected shape. */
export function wholeOf<T>(answer: Known<NumberedAnswer> | undefined, shape: z.ZodType<T>): Known<T> {
  if (!answer?.known) return answer ?? unknownBecause("no answer");
  const [spoiled] = answer.value.spoiled.values();
  if (spoiled) return unknownBecause(spoiled);
  try {
    return known(parseAnswer("GitLab", shape, answer.value.node));
  } catch (error) {
    return unknownBecause(error);
  }
}
