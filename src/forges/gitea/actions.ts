import * as z from "zod";
import { attempting } from "../../platform/answer.ts";
import { messageOf, PabloError } from "../../platform/errors.ts";
import type { At } from "../forge.ts";
import type { Check, PullRequest, Repository } from "../pull_request.ts";
import { GiteaClient, listOf, repoPath } from "./client.ts";
import { ACTIONS_APP, fetchStatuses } from "./statuses.ts";
import { GiteaRefusal } from "./tea.ts";

const Linked = z.object({ id: z.number(), html_url: z.string() });
type Linked = z.infer<typeof Linked>;
const Runs = z.object({ workflow_runs: listOf(Linked) }).transform((page) => page.workflow_runs);
const Jobs = z.object({ jobs: listOf(Linked) }).transform((page) => page.jobs);

/** A commit's statuses, where each failed job of Actions has the ids that lead to its log. */
export async function fetchChecks(client: GiteaClient, repository: Repository, sha: string): Promise<Check[]> {
  const checks = await fetchStatuses(client, repository, sha);
  const failed = checks.filter(({ app, outcome }) => app === ACTIONS_APP && outcome === "failed");
  if (failed.length === 0) return checks;
  try {
    for (const run of await runsOf(client, repository, sha, failed)) {
      for (const job of await client.all(repoPath(repository, `actions/runs/${run.id}/jobs`), Jobs)) {
        // A status's link ends in the job's index, not its id.
        const check = failed.find(({ url }) => pathOf(url) === pathOf(job.html_url));
        // Gitea has dropped the superseded statuses already, so no run may supersede another.
        if (check) Object.assign(check, { id: job.id, workflowRunId: run.id, workflowId: String(run.id) });
      }
    }
  } catch (error) {
    // Older servers have no such routes. The checks are red all the same, and keep their links.
    if (!(error instanceof PabloError)) throw error;
  }
  return checks;
}

export function fetchJobLog({ host, repository }: At, job: Check, onText: (text: string) => void): Promise<void> {
  return new GiteaClient(host, repository.host).download(repoPath(repository, `actions/jobs/${job.id}/logs`), onText);
}

/** Re-runs the failed and cancelled jobs; when there are none, every job. */
export function rerunChecks({ host, repository }: At, pullRequest: PullRequest): Promise<number[]> {
  return attempting(`re-run the checks of pull request #${pullRequest.number}`, async () => {
    const client = new GiteaClient(host, repository.host);
    const jobs = (await fetchStatuses(client, repository, pullRequest.headSha)).filter(({ app }) =>
      app === ACTIONS_APP
    );
    if (jobs.length === 0) {
      throw new PabloError("its last commit has no Gitea Actions run", {
        hint: `Re-run the checks of other CI services from their own pages, which ${pullRequest.url} links to.`,
      });
    }
    const broken = jobs.filter(({ outcome }) => outcome === "failed" || outcome === "blocked");
    const [wanted, route] = broken.length > 0 ? [broken, "rerun-failed-jobs"] : [jobs, "rerun"];
    const links = [...new Set(wanted.map(runLinkOf))].join(" and ");
    const unfinished = jobs.find((job) => job.outcome === "pending" && wanted.map(runLinkOf).includes(runLinkOf(job)));
    if (unfinished) {
      throw new PabloError(`${runLinkOf(unfinished)} has not finished`, {
        hint: "Wait for it or cancel it, then try again.",
      });
    }
    const restarted: number[] = [];
    try {
      for (const { id } of await runsOf(client, repository, pullRequest.headSha, wanted)) {
        await client.post(repoPath(repository, `actions/runs/${id}/${route}`));
        restarted.push(id);
      }
    } catch (error) {
      if (!(error instanceof GiteaRefusal)) throw error;
      const cause = error.status === 404 ? "Gitea re-runs jobs on request only from version 1.26" : messageOf(error);
      const done = restarted.length > 0 ? ` (already restarted: ${restarted.join(", ")})` : "";
      throw new PabloError(`${cause}${done}. Re-run them at ${links}`, { hint: error.hint });
    }
    if (restarted.length === 0) throw new PabloError(`Gitea does not list its runs. Re-run them at ${links}`);
    return restarted;
  });
}

/** Asked by commit, since `?branch=` misses the runs of pull requests. */
async function runsOf(client: GiteaClient, repository: Repository, sha: string, jobs: Check[]): Promise<Linked[]> {
  const wanted = new Set(jobs.map((job) => pathOf(runLinkOf(job))));
  const runs = await client.all(repoPath(repository, `actions/runs?head_sha=${sha}`), Runs);
  return runs.filter(({ html_url }) => wanted.has(pathOf(html_url)));
}

function runLinkOf({ url }: Check): string {
  return url?.replace(/\/jobs\/\d+$/, "") ?? "";
}

/** The server may know itself by another name than the login's. */
function pathOf(link: string | null): string | undefined {
  return URL.parse(link ?? "")?.pathname;
}
