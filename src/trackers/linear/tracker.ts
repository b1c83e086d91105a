import * as z from "zod";
import { attempting } from "../../platform/answer.ts";
import { checkedKey, ownKey, statusOfEach } from "../keys.ts";
import type { Issue, IssueDetails, Tracker, TrackerContext } from "../tracker.ts";
import { askLinear } from "./linear_cli.ts";
import { queryStatuses } from "./statuses.ts";

const Named = z.object({ name: z.string() });
const Comment = z.object({
  body: z.string(),
  createdAt: z.string(),
  user: Named.nullish(),
  externalUser: Named.nullish(),
});

const LinearIssue = z.object({
  identifier: z.string(),
  title: z.string(),
  url: z.string(),
  state: Named,
  description: z.string().nullish(),
  labels: z.object({ nodes: z.array(Named) }).nullish(),
  comments: z.object({ nodes: z.array(Comment) }).nullish(),
});

export const linear: Tracker = {
  label: "Linear",
  keyStyle: "prefixed",
  qaSignal: "history",

  keyFromLink({ projectKey }: TrackerContext, link: URL): Promise<string | null> {
    const key = link.pathname.match(/^\/[^/]+\/issue\/([^/]+)/)?.[1];
    return Promise.resolve(link.hostname === "linear.app" ? ownKey(projectKey, key) : null);
  },

  async fetchIssue(context: TrackerContext, wanted: string): Promise<Issue> {
    const { key, url, title, status } = await fetchDetails(context, wanted);
    return { key, url, title, status };
  },

  fetchDetails,
  fetchStatuses: (context, keys) => statusOfEach(keys, (wanted) => queryStatuses(context, wanted)),
};

async function fetchDetails(context: TrackerContext, key: string): Promise<IssueDetails> {
  const { identifier, url, title, state, description, labels, comments } = await attempting(
    `read Linear issue "${key}"`,
    () => askLinear(context, ["issue", "view", checkedKey(key), "--json"], LinearIssue),
  );
  return {
    key: identifier,
    url,
    title,
    status: state.name,
    fields: { Labels: labels?.nodes.map(({ name }) => name).join(", ") ?? "" },
    description: description ?? "",
    comments: (comments?.nodes ?? []).map(({ user, externalUser, createdAt, body }) => (
      { author: (user ?? externalUser)?.name ?? "unknown", at: createdAt, body }
    )).sort((a, b) => Date.parse(a.at) - Date.parse(b.at)),
  };
}
