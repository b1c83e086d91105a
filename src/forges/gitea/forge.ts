import * as z from "zod";
import { attempting } from "../../platform/answer.ts";
import type { Host } from "../../platform/host.ts";
import type { At, Forge, RepositorySource } from "../forge.ts";
import { locateRepository } from "../locate_repository.ts";
import type { Link, PullRequest, Repository } from "../pull_request.ts";
import { GITEA } from "./about.ts";
import { fetchJobLog, rerunChecks } from "./actions.ts";
import { GiteaClient, repoPath } from "./client.ts";
import { markDraft, markReady } from "./draft.ts";
import { fetchFeedback } from "./feedback.ts";
import { glance } from "./glance.ts";
import { loginFor, webHostOf } from "./logins.ts";
import { giteaProbe } from "./probe.ts";
import { headRef, PullReader } from "./pull_reader.ts";
import { requestReview } from "./request_review.ts";
import { GiteaPull } from "./shapes.ts";
import { fetchSnapshots } from "./snapshots.ts";
import { GiteaRefusal } from "./tea.ts";
import { canWrite, fetchIssueAuthor, openDraft } from "./unattended_shipping.ts";

export const gitea: Forge = {
  resolveRepository,
  probe: giteaProbe,
  parseLink,
  headRef,
  fetchSnapshots,
  fetchPullRequest,
  fetchFeedback,
  fetchJobLog,
  glance,
  markReady,
  markDraft,
  rerunChecks,
  requestReview,
  openDraft,
  canWrite,
  fetchIssueAuthor,
  findAccessGap,
};

/** The login knows the web server's name and port, which an ssh remote does not. The first call reports a missing login. */
async function resolveRepository(host: Host, source: RepositorySource): Promise<Repository> {
  const repository = await locateRepository(host, source, GITEA);
  return { ...repository, host: await loginFor(host, repository.host).then(webHostOf, () => repository.host) };
}

/** The server may be served from a folder, and the link may lead to a tab. */
function parseLink(url: URL): Link | null {
  const [, owner, name, kind, number] = url.pathname.match(/\/([^/]+)\/([^/]+)\/(issues|pulls)\/(\d+)(?:[/.]|$)/) ?? [];
  if (!owner || !name) return null;
  return {
    repository: { host: url.host, owner, name },
    kind: kind === "pulls" ? "pull" : "issue",
    number: Number(number),
  };
}

function fetchPullRequest(at: At, number: number): Promise<PullRequest> {
  return attempting(`read pull request #${number}`, async () => {
    const client = new GiteaClient(at.host, at.repository.host);
    return await new PullReader(client, at).complete(
      await client.get(repoPath(at.repository, `pulls/${number}`), GiteaPull),
    );
  });
}

async function findAccessGap({ host, repository }: At): Promise<{ message: string; hint: string } | null> {
  const client = new GiteaClient(host, repository.host);
  for (const path of ["pulls?limit=1", "issues?type=pulls&limit=1"]) {
    try {
      await client.get(repoPath(repository, path), z.unknown());
    } catch (error) {
      if (!(error instanceof GiteaRefusal) || ![403, 404].includes(error.status)) return null;
      return {
        message:
          `tea's login cannot read the pull requests of ${repository.owner}/${repository.name}: ${error.message}`,
        hint: "Check the repository's name, and give the token the scopes write:repository and read:issue.",
      };
    }
  }
  return null;
}
