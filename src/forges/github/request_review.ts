import { attempting } from "../../platform/answer.ts";
import type { At } from "../forge.ts";
import { ghApi, ghFailure, restPath } from "./gh.ts";

/** Adds to the requested reviewers. GitHub refuses anyone who is no collaborator, although anyone may review. */
export function requestReview({ host, repository }: At, number: number, login: string): Promise<"asked" | "refused"> {
  return attempting(`ask ${login} to review pull request #${number}`, async () => {
    const args = ["--method", "POST", restPath(repository, `pulls/${number}/requested_reviewers`), "--input", "-"];
    const result = await ghApi(host, repository, args, JSON.stringify({ reviewers: [login] }));
    if (result.code === 0) return "asked";
    if (result.stderr.includes("HTTP 422")) return "refused";
    throw ghFailure(repository, result);
  });
}
