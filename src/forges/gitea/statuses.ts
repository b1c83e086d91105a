import * as z from "zod";
import type { Check, CheckOutcome, Repository } from "../pull_request.ts";
import { type GiteaClient, listOf, repoPath } from "./client.ts";

const Status = z.object({
  id: z.number(),
  status: z.string(),
  context: z.string(),
  description: z.string().nullish(),
  target_url: z.string().nullish(),
});

/** The combined `state` is not read: it covers only its own page. */
const StatusPage = z.object({ statuses: listOf(Status) }).transform(({ statuses }) => statuses);

/** Any other word is pending. Gitea itself counts a warning as a success. */
const OUTCOMES: Readonly<Record<string, CheckOutcome>> = {
  success: "passed",
  warning: "passed",
  skipped: "passed",
  failure: "failed",
  error: "failed",
};

export const ACTIONS_APP = "Gitea Actions";

/** The latest status of each context. Jobs of Actions are among them, as yet without their ids. */
export async function fetchStatuses(client: GiteaClient, repository: Repository, sha: string): Promise<Check[]> {
  const statuses = await client.all(repoPath(repository, `commits/${sha}/status`), StatusPage, { whole: true });
  const { url } = await client.login();
  return statuses.map(({ id, status, context, description, target_url: link }) => {
    const isJob = /\/actions\/runs\/\d+\/jobs\/\d+$/.test(link ?? "");
    const [, workflow = "", name = context, event = ""] = isJob && context.match(/^(.*?) \/ (.*) \((\w+)\)$/) || [];
    // A cancelled job has the status of a failed one.
    const isCancelled = isJob && status === "failure" && description === "Has been cancelled";
    return {
      id,
      app: isJob ? ACTIONS_APP : "",
      workflow,
      event,
      name,
      outcome: isCancelled ? "blocked" : OUTCOMES[status] ?? "pending",
      state: isCancelled ? "CANCELLED" : status.toUpperCase(),
      url: link ? URL.parse(link, url)?.href ?? null : null,
      workflowRunId: null,
    };
  });
}

export function isRunning(checks: readonly Pick<Check, "outcome">[]): boolean {
  return checks.some(({ outcome }) => outcome === "pending");
}
