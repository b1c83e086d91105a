import * as z from "zod";
import { messageOf, NoSuchItemError } from "../../platform/errors.ts";
import type { Host } from "../../platform/host.ts";
import type { Repository } from "../pull_request.ts";
import { GraphqlClient } from "./graphql.ts";
import { Account } from "./pull_request_fields.ts";

/** An issue's state, in the words that the other trackers use. */
export const IssueState = z.enum(["OPEN", "CLOSED"]).transform((state): string => state === "OPEN" ? "To Do" : "Done");

/** A bot's login as the REST API gives it. GraphQL leaves the suffix out, and a person may have that plain name. */
export function botLogin(name: string): string {
  return `${name.replace(/^app\/|\[bot\]$/gi, "")}[bot]`;
}

export const Comment = z.object({ author: Account, createdAt: z.string(), body: z.string() })
  .transform(({ author, createdAt, body }) => ({
    author: author?.__typename === "Bot" ? botLogin(author.login) : author?.login ?? "ghost",
    at: createdAt,
    body,
  }));
export type Comment = z.infer<typeof Comment>;

export const COMMENT_FIELDS = "author { __typename login } createdAt body";

const GitHubIssue = z.object({
  url: z.string(),
  title: z.string(),
  state: IssueState,
  body: z.string(),
  labels: z.object({ nodes: z.array(z.object({ name: z.string() })) }).nullable(),
  comments: z.object({ nodes: z.array(Comment) }),
});

const QUERY = `query Issue($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { issue(number: $number) {
    url title state body labels(first: 100) { nodes { name } } comments(last: 100) { nodes { ${COMMENT_FIELDS} } }
  } }
}`;

/** An issue with its latest comments. Unlike `gh issue view`, this refuses the number of a pull request. */
export async function fetchGitHubIssue(
  host: Host,
  repository: Repository,
  number: number,
): Promise<z.infer<typeof GitHubIssue>> {
  const shape = z.object({ repository: z.object({ issue: GitHubIssue }) });
  const answer = await new GraphqlClient(host, repository).ask({ query: QUERY, variables: { number } }, shape)
    .catch((error) => {
      throw /Could not resolve to an issue/i.test(messageOf(error)) ? new NoSuchItemError(messageOf(error)) : error;
    });
  return answer.repository.issue;
}
