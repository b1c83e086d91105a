import type { ForgeInfo } from "../forges/forge.ts";
import { type Repository, sameRepository } from "../forges/pull_request.ts";
import { attempting } from "../platform/answer.ts";
import { PabloError } from "../platform/errors.ts";
import type { Host } from "../platform/host.ts";
import type { Issue, IssueDetails, Tracker, TrackerContext } from "./tracker.ts";

export type IssueReader = (host: Host, repository: Repository, number: number) => Promise<Omit<IssueDetails, "key">>;

/** The tracker of a forge's own issues, which are numbered and live in the repository of the pull requests. */
export function forgeIssues(forge: ForgeInfo, read: IssueReader): Tracker {
  async function fetchDetails(context: TrackerContext, key: string): Promise<IssueDetails> {
    const repository = await context.repository();
    return await attempting(`read issue #${key} of ${repository.owner}/${repository.name}`, async () => {
      if (!/^\d{1,9}$/.test(key)) throw new PabloError("it is not an issue number");
      return { key: String(Number(key)), ...await read(context.host, repository, Number(key)) };
    });
  }

  return {
    label: `${forge.label} Issues`,
    keyStyle: "number",
    qaSignal: "label",

    async keyFromLink(context: TrackerContext, url: URL): Promise<string | null> {
      const link = (await forge.load()).parseLink(url);
      if (link?.kind !== "issue") return null;
      return sameRepository(link.repository, await context.repository()) ? String(link.number) : null;
    },

    async fetchIssue(context: TrackerContext, wanted: string): Promise<Issue> {
      const { key, url, title, status } = await fetchDetails(context, wanted);
      return { key, url, title, status };
    },

    fetchDetails,
  };
}
