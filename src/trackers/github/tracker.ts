import { fetchGitHubIssue } from "../../forges/github/issues.ts";
import { parseLink } from "../../forges/github/links.ts";
import { sameRepository } from "../../forges/pull_request.ts";
import { attempting } from "../../platform/answer.ts";
import { PabloError } from "../../platform/errors.ts";
import type { Issue, IssueDetails, Tracker, TrackerContext } from "../tracker.ts";

export const github: Tracker = {
  label: "GitHub Issues",
  keyStyle: "number",
  qaSignal: "label",

  async keyFromLink(context: TrackerContext, url: URL): Promise<string | null> {
    const link = parseLink(url);
    if (link?.kind !== "issue") return null;
    return sameRepository(link.repository, await context.repository()) ? String(link.number) : null;
  },

  async fetchIssue(context: TrackerContext, wanted: string): Promise<Issue> {
    const { key, url, title, status } = await fetchDetails(context, wanted);
    return { key, url, title, status };
  },

  fetchDetails,
};

async function fetchDetails(context: TrackerContext, key: string): Promise<IssueDetails> {
  const repository = await context.repository();
  return await attempting(`read issue #${key} of ${repository.owner}/${repository.name}`, async () => {
    if (!/^\d{1,9}$/.test(key)) throw new PabloError("it is not an issue number");
    const { url, title, state, body, labels, comments } = await fetchGitHubIssue(context.host, repository, Number(key));
    const fields = { Labels: labels?.nodes.map(({ name }) => name).join(", ") ?? "" };
    return { key: String(Number(key)), url, title, status: state, fields, description: body, comments: comments.nodes };
  });
}
