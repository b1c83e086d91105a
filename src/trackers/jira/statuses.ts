import * as z from "zod";
import { splitKey } from "../keys.ts";
import type { IssueStatus, TrackerContext } from "../tracker.ts";
import { AcliError, askJira } from "./acli.ts";

const Found = z.array(z.object({ key: z.string(), fields: z.object({ status: z.object({ name: z.string() }) }) }));
type Found = z.infer<typeof Found>;

/** The statuses of those keys that exist, in one search unless Jira rejects a key. */
export async function searchStatuses(context: TrackerContext, keys: string[]): Promise<Map<string, IssueStatus>> {
  const search = (jql: string, ...extent: string[]): Promise<Found> =>
    askJira(context, ["search", "--jql", jql, "--fields", "key,summary,status", ...extent], Found);

  // Jira fails a whole search for one deleted key, and does not always say which.
  const searchAround = async (wanted: string[]): Promise<Found> => {
    if (wanted.length === 0) return [];
    try {
      return await search(`key in (${wanted.map((key) => `"${key}"`).join(", ")})`, "--paginate");
    } catch (error) {
      if (!(error instanceof AcliError)) throw error;
      const others = wanted.filter((key) => !error.message.includes(`'${key}' does not exist`));
      if (others.length < wanted.length) return await searchAround(others);
      // This search names no key. If it fails too, the login or the server is at fault, and that is thrown.
      await search(`project = "${splitKey(wanted[0] ?? "")?.prefix}"`, "--limit", "1");
      if (keys.length === 1) throw error;
      if (wanted.length === 1) return [];
      const half = Math.ceil(wanted.length / 2);
      return [...await searchAround(wanted.slice(0, half)), ...await searchAround(wanted.slice(half))];
    }
  };

  return new Map(
    (await searchAround(keys)).map(({ key, fields }) => [key, { status: fields.status.name, history: [] }]),
  );
}
