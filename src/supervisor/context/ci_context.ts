import { currentChecks } from "../../forges/checks.ts";
import type { At, Forge } from "../../forges/forge.ts";
import type { Check, PullRequest } from "../../forges/pull_request.ts";
import { summaryOf } from "../../platform/errors.ts";
import { paragraphs, section, truncate } from "./bounded_text.ts";
import { reduceLog } from "./reduce_log.ts";

const MOST_LOGS = 3;
const LIST_LIMIT = 4000;

/** The failed checks, and the reduced logs of the first few that ran on the forge's own CI. */
export async function describeFailedChecks(
  forge: Forge,
  at: At,
  { number, url, headSha, checks }: PullRequest,
  ignoredChecks: readonly string[],
): Promise<string> {
  const head = `Pull request #${number}: ${url}\nHead commit: ${headSha}`;
  if (checks === null) return paragraphs(head, "GitHub does not show the checks of the latest push yet.");
  const failed = currentChecks(checks, ignoredChecks).filter((check) => check.outcome === "failed");
  if (failed.length === 0) return paragraphs(head, "No check is failing at the moment.");

  const list = failed.map((check) => `- ${titleOf(check)}: ${check.state}${check.url ? `, ${check.url}` : ""}`);
  const jobs = failed.filter(({ workflowRunId }) => workflowRunId !== null).slice(0, MOST_LOGS);
  const logs = await Promise.all(jobs.map(async (job) => {
    let raw = "";
    const log = await forge.fetchJobLog(at, job, (text) => raw += text)
      .then(() => reduceLog(raw), (error) => `The log could not be fetched: ${summaryOf(error)}`);
    return section(`Log of ${titleOf(job)} (run ${job.workflowRunId}, job ${job.id})`, log || "The log is empty.");
  }));
  return paragraphs(head, section(`Failed checks (${failed.length})`, truncate(list.join("\n"), LIST_LIMIT)), ...logs);
}

function titleOf({ workflow, name }: Check): string {
  return truncate(workflow ? `${workflow} / ${name}` : name, 200);
}
