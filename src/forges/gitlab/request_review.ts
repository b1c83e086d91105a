import * as z from "zod";
import { attempting } from "../../platform/answer.ts";
import { PabloError } from "../../platform/errors.ts";
import type { At } from "../forge.ts";
import { fullPathOf } from "./glab.ts";
import { GitLabClient } from "./graphql.ts";
import { nodesOf } from "./merge_request_fields.ts";

const REVIEWERS = "reviewers { nodes { id username } }";
const Reviewers = z.object({ reviewers: nodesOf(z.object({ id: z.string(), username: z.string() })) });

/** Only a listed reviewer can be asked. Adding one could push out another, since the free plan allows just one. */
export function requestReview({ host, repository }: At, number: number, login: string): Promise<"asked" | "refused"> {
  return attempting(`ask ${login} to review merge request !${number}`, async () => {
    const client = new GitLabClient(host, repository.host);
    const projectPath = fullPathOf(repository);
    const { reviewers } = await client.askMergeRequest(projectPath, number, REVIEWERS, Reviewers);
    const userId = reviewers.find(({ username }) => username.toLowerCase() === login.toLowerCase())?.id;
    if (!userId) return "refused";
    const [refusal] = await client.mutate("mergeRequestReviewerRereview", { projectPath, iid: String(number), userId });
    if (refusal) throw new PabloError(refusal);
    return "asked";
  });
}
