import pMap from "p-map";
import * as z from "zod";
import { NoSuchItemError } from "../../platform/errors.ts";
import type { Host } from "../../platform/host.ts";
import { type Known, settle } from "../../platform/known.ts";
import type { At } from "../forge.ts";
import type { Repository } from "../pull_request.ts";
import { AT_ONCE, FEW, GiteaClient, listOf, repoPath } from "./client.ts";
import type { GiteaMemory } from "./memory.ts";
import { GiteaLabels, GiteaTime, GiteaUser, OVERLAP_MS, utcSeconds } from "./shapes.ts";
import { GiteaRefusal } from "./tea.ts";

const GiteaIssue = z.object({
  number: z.number(),
  html_url: z.string(),
  title: z.string(),
  body: z.string(),
  /** In the words that the other trackers use. */
  state: z.enum(["open", "closed"]).transform((state): string => state === "open" ? "To Do" : "Done"),
  labels: GiteaLabels,
  pull_request: z.object({}).nullish(),
});
type GiteaIssue = z.infer<typeof GiteaIssue>;

const IssueComment = z.object({ user: GiteaUser, created_at: GiteaTime, body: z.string() })
  .transform(({ user, created_at, body }) => ({ author: user.author ?? "ghost", at: created_at, body }));

export async function fetchGiteaIssue(
  host: Host,
  repository: Repository,
  number: number,
): Promise<GiteaIssue & { comments: z.infer<typeof IssueComment>[] }> {
  const client = new GiteaClient(host, repository.host);
  const issue = await readIssue(client, repository, number);
  // This list has no pages.
  return {
    ...issue,
    comments: await client.get(repoPath(repository, `issues/${number}/comments`), listOf(IssueComment)),
  };
}

/** A few issues are read one by one. Of many, only those that are new to the poll, or have changed since the last. */
export async function fetchIssueStatuses(
  client: GiteaClient,
  { host, repository }: At,
  numbers: readonly number[],
  before: GiteaMemory["issues"],
): Promise<{ statuses: Map<number, Known<string>>; learnt: GiteaMemory["issues"] }> {
  const remembered = numbers.flatMap((number) => before[number] ?? []);
  let changes: Promise<GiteaIssue[]> | undefined;
  const listChanges = (): Promise<GiteaIssue[]> => {
    const since = utcSeconds(Math.min(...remembered.map(({ asOf }) => asOf)) - OVERLAP_MS);
    return client.all(repoPath(repository, `issues?type=issues&state=all&since=${since}`), listOf(GiteaIssue));
  };
  const learnt: GiteaMemory["issues"] = {};
  const statusOf = async (number: number): Promise<string> => {
    const last = remembered.length > FEW ? before[number] : undefined;
    const status = last
      ? (await (changes ??= listChanges())).find((issue) => issue.number === number)?.state ?? last.status
      : (await readIssue(client, repository, number)).state;
    if (client.startedAt) learnt[number] = { status, asOf: client.startedAt, readAt: host.now().getTime() };
    return status;
  };
  const entryOf = async (
    number: number,
  ): Promise<[number, Known<string>]> => [number, await settle(() => statusOf(number))];
  return { statuses: new Map(await pMap(numbers, entryOf, AT_ONCE)), learnt };
}

async function readIssue(client: GiteaClient, repository: Repository, number: number): Promise<GiteaIssue> {
  const issue = await client.get(repoPath(repository, `issues/${number}`), GiteaIssue).catch((error) => {
    throw error instanceof GiteaRefusal && error.status === 404 ? new NoSuchItemError(error.message, error) : error;
  });
  if (issue.pull_request) throw new NoSuchItemError(`#${number} is a pull request, not an issue`);
  return issue;
}
