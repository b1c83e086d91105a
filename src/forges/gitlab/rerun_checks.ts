import * as z from "zod";
import { attempting, parseAnswer } from "../../platform/answer.ts";
import { PabloError } from "../../platform/errors.ts";
import { parseJson } from "../../platform/files.ts";
import type { At } from "../forge.ts";
import type { Check, PullRequest } from "../pull_request.ts";
import { fetchPullRequest } from "./fetch_snapshots.ts";
import { fullPathOf, glabApi, glabFailure, restPath } from "./glab.ts";
import { GitLabClient } from "./graphql.ts";

const Started = z.object({ id: z.number() });
const HeadRef = z.object({ headPipeline: z.object({ ref: z.string() }) });

/** Retries the pipeline's failed and cancelled jobs. When it has none, starts a new pipeline of the same kind. */
export function rerunChecks(at: At, { number, checks, checksError }: PullRequest): Promise<number[]> {
  return attempting(`re-run the pipeline of merge request !${number}`, async () => {
    if (checksError) throw new PabloError(checksError);
    const run = checks?.find(({ isWholeRun }) => isWholeRun);
    if (!checks || !run) {
      throw new PabloError("its last commit has no pipeline", { hint: "After a push, try again in a moment." });
    }
    const hint = `See ${run.url}`;
    const isBroken = checks.some((check) =>
      !check.isWholeRun && (check.outcome === "failed" || check.state === "CANCELED")
    );
    if (!isBroken && run.outcome === "pending") throw new PabloError(`pipeline ${run.id} has not finished`, { hint });
    if (!isBroken && run.awaits) throw new PabloError(`pipeline ${run.id} awaits ${run.awaits}`, { hint });

    const path = isBroken ? restPath(run.app, `pipelines/${run.id}/retry`) : await newPipelinePath(at, number, run);
    const result = await glabApi(at.host, at.repository.host, ["--method", "POST", path]);
    if (result.code !== 0) throw glabFailure(at.repository.host, result);
    const { id } = parseAnswer("GitLab", Started, parseJson(result.stdout));
    // GitLab answers with success also when it could retry nothing, as with another service's status.
    const after = isBroken ? (await fetchPullRequest(at, number)).checks : null;
    if (after?.every((job) => checks.some((old) => old.id === job.id))) {
      throw new PabloError(`GitLab retried no job of pipeline ${id}`, { hint: `Re-run them at ${run.url}` });
    }
    return [id];
  });
}

async function newPipelinePath({ host, repository }: At, number: number, run: Check): Promise<string> {
  const path = fullPathOf(repository);
  const client = new GitLabClient(host, repository.host);
  const { ref } = (await client.askMergeRequest(path, number, "headPipeline { ref }", HeadRef)).headPipeline;
  if (ref.startsWith("refs/merge-requests/")) return restPath(path, `merge_requests/${number}/pipelines`);
  return restPath(run.app, `pipeline?ref=${encodeURIComponent(ref)}`);
}
