import { attempting } from "../../platform/answer.ts";
import type { Host } from "../../platform/host.ts";
import type { PullRequest, Repository } from "../pull_request.ts";
import { completePullRequest } from "./complete_pull_request.ts";
import { GraphqlClient } from "./graphql.ts";
import { POLL_FRAGMENT, PollNode } from "./pull_request_fields.ts";

export function fetchPullRequest(host: Host, repository: Repository, number: number): Promise<PullRequest> {
  return attempting(`read pull request #${number}`, async () => {
    const client = new GraphqlClient(host, repository);
    const node = await client.askPullRequest(number, { fields: "...Poll", fragments: POLL_FRAGMENT }, PollNode);
    return await completePullRequest(client, node);
  });
}
