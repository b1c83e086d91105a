import * as z from "zod";
import { attempting } from "../../platform/answer.ts";
import { checkedKey, ownKey, statusOfEach } from "../keys.ts";
import type { Issue, IssueDetails, Tracker, TrackerContext } from "../tracker.ts";
import { askJira } from "./acli.ts";
import { flattenRichText } from "./rich_text.ts";
import { searchStatuses } from "./statuses.ts";

const Named = z.object({ name: z.string() });

const Comment = z.object({
  author: z.object({ displayName: z.string().optional() }).nullish(),
  created: z.string(),
  body: z.unknown().optional(),
});

const WorkItem = z.object({
  key: z.string(),
  self: z.string().nullish(),
  fields: z.object({
    summary: z.string(),
    status: Named,
    issuetype: Named.nullish(),
    priority: Named.nullish(),
    labels: z.array(z.string()).nullish(),
    description: z.unknown().optional(),
    comment: z.object({ comments: z.array(Comment) }).nullish(),
  }),
});
type WorkItem = z.infer<typeof WorkItem>;

export const jira: Tracker = {
  label: "Jira",
  keyStyle: "prefixed",
  qaSignal: "status",

  keyFromLink({ projectKey }: TrackerContext, link: URL): Promise<string | null> {
    // A board shows its open issue in the query.
    const key = link.pathname.match(/\/browse\/([^/]+)/)?.[1] ?? link.searchParams.get("selectedIssue") ?? "";
    return Promise.resolve(ownKey(projectKey, key));
  },

  async fetchIssue(context: TrackerContext, key: string): Promise<Issue> {
    return toIssue(context, await view(context, key, "summary,status"));
  },

  async fetchDetails(context: TrackerContext, key: string): Promise<IssueDetails> {
    const item = await view(context, key, "summary,status,issuetype,priority,description,labels,comment");
    const { issuetype, priority, labels, description, comment } = item.fields;
    return {
      ...toIssue(context, item),
      fields: { Type: issuetype?.name ?? "", Priority: priority?.name ?? "", Labels: labels?.join(", ") ?? "" },
      description: flattenRichText(description),
      comments: (comment?.comments ?? []).map(({ author, created, body }) => (
        { author: author?.displayName ?? "unknown", at: created, body: flattenRichText(body) }
      )).sort((a, b) => Date.parse(a.at) - Date.parse(b.at)),
    };
  },

  fetchStatuses: (context, keys) => statusOfEach(keys, (wanted) => searchStatuses(context, wanted)),
};

function view(context: TrackerContext, key: string, fields: string): Promise<WorkItem> {
  return attempting(
    `read Jira issue "${key}"`,
    () => askJira(context, ["view", checkedKey(key), "--fields", fields], WorkItem),
  );
}

function toIssue({ site }: TrackerContext, { key, self, fields }: WorkItem): Issue {
  // `self` may name an internal host, so it serves only when it is plainly the public one.
  const name = site?.replace(/^https?:\/\/|\/+$/g, "") ?? self?.match(/^https:\/\/([\w-]+\.atlassian\.net)\//)?.[1];
  return { key, url: name ? `https://${name}/browse/${key}` : "", title: fields.summary, status: fields.status.name };
}
