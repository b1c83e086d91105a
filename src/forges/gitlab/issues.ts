import * as z from "zod";
import { allNodes, PAGE_INFO, pageOf } from "../../platform/graphql_pages.ts";
import type { Host } from "../../platform/host.ts";
import type { Repository } from "../pull_request.ts";
import { fullPathOf } from "./glab.ts";
import { GitLabClient, notShown } from "./graphql.ts";
import { nodesOf } from "./merge_request_fields.ts";

/** An issue's state, in the words that the other trackers use. */
export const IssueState = z.enum(["opened", "locked", "closed"])
  .transform((state): string => state === "closed" ? "Done" : "To Do");

const Note = z.object({
  system: z.boolean(),
  body: z.string(),
  createdAt: z.string(),
  author: z.object({ username: z.string() }).nullable(),
});
const IssueNode = z.object({
  webUrl: z.string(),
  title: z.string(),
  state: IssueState,
  description: z.string().nullable(),
  labels: nodesOf(z.object({ title: z.string() })),
  notes: pageOf(Note),
});
type IssueNode = z.infer<typeof IssueNode>;

const FIELDS = `issue(iid: $iid) {
  webUrl title state description labels { nodes { title } }
  notes(first: 100, after: $after) { ${PAGE_INFO} nodes { system body createdAt author { username } } }
}`;

/** An issue with what people wrote on it, oldest first. */
export async function fetchGitLabIssue(
  host: Host,
  repository: Repository,
  number: number,
): Promise<Omit<IssueNode, "notes"> & { notes: z.infer<typeof Note>[] }> {
  const client = new GitLabClient(host, repository.host);
  const ask = async (after?: string): Promise<IssueNode> => {
    const shape = z.object({ issue: IssueNode.nullable() });
    const { issue } = await client.ask(fullPathOf(repository), FIELDS, { iid: String(number), after }, shape);
    if (!issue) throw notShown("it");
    return issue;
  };
  const issue = await ask();
  const notes = await allNodes(issue.notes, async (after) => (await ask(after)).notes);
  const spoken = notes.filter(({ system }) => !system).sort((a, b) =>
    Date.parse(a.createdAt) - Date.parse(b.createdAt)
  );
  return { ...issue, notes: spoken };
}
