import pMap from "p-map";
import { isLater } from "../../platform/clock.ts";
import { type Known, settle } from "../../platform/known.ts";
import { chooseAdopted } from "../adoption.ts";
import type { At, Snapshot, Subject } from "../forge.ts";
import type { PullRequest } from "../pull_request.ts";
import { AT_ONCE, FEW, GiteaClient, listOf, repoPath } from "./client.ts";
import { fetchIssueStatuses } from "./issues.ts";
import { recall, remember } from "./memory.ts";
import { isQuiet, PullReader } from "./pull_reader.ts";
import { forkOwnerOf, GiteaPull } from "./shapes.ts";

/**
 * Lists the pull requests, and asks further about those that changed or are running. A new status and a resolved thread
 * show in no list, so the few quiet ones that were read longest ago are asked about too.
 */
export async function fetchSnapshots(at: At, subjects: readonly Subject[]): Promise<Map<string, Snapshot>> {
  const client = new GiteaClient(at.host, at.repository.host);
  const { pulls: before, issues: issuesBefore } = recall(at);
  const find = pullFinder(client, at, subjects);
  const found = await pMap(
    subjects,
    async (subject) => ({ subject, pull: await settle(() => find(subject)) }),
    AT_ONCE,
  );

  const readAt = ({ number }: GiteaPull): number => before[number]?.readAt ?? 0;
  const quiet = found.flatMap(({ pull }) => pull.known && pull.value || []).filter((pull) =>
    isQuiet(pull, before[pull.number])
  );
  const trusted = new Set(quiet.sort((a, b) => readAt(a) - readAt(b)).slice(FEW));
  const reader = new PullReader(client, at);
  const complete = async (pull: Known<GiteaPull | null>): Promise<Known<PullRequest | null>> =>
    pull.known
      ? await settle(() =>
        pull.value && reader.complete(pull.value, before[pull.value.number], trusted.has(pull.value))
      )
      : pull;
  const completed = await pMap(
    found,
    async ({ subject, pull }) => ({ subject, pullRequest: await complete(pull) }),
    AT_ONCE,
  );

  const issueNumbers = [...new Set(subjects.flatMap(({ issueNumber }) => issueNumber ?? []))];
  const issues = await fetchIssueStatuses(client, at, issueNumbers, issuesBefore);
  at.host.signal?.throwIfAborted();
  if (client.requests > 0) remember(at, { pulls: reader.learnt, issues: issues.learnt });
  return new Map(completed.map(({ subject: { branch, issueNumber }, pullRequest }) => [
    branch,
    { pullRequest, issueStatus: issueNumber === null ? null : issues.statuses.get(issueNumber) ?? null },
  ]));
}

/** Gitea cannot list by branch, and `pulls/BASE/HEAD` gives the old pull request of a branch name that is used again. */
function pullFinder(
  client: GiteaClient,
  { repository }: At,
  subjects: readonly Subject[],
): (subject: Subject) => Promise<GiteaPull | null> {
  const adopters = subjects.filter(({ adopt }) => adopt);
  const usesList = adopters.length > 0 || subjects.length > FEW;
  const isBeforeAll = ({ updated_at }: GiteaPull): boolean =>
    adopters.every(({ createdAt }) => isLater(createdAt, updated_at));
  let open: Promise<GiteaPull[]> | undefined;
  let closed: Promise<GiteaPull[]> | undefined;
  const listOpen = (): Promise<GiteaPull[]> =>
    open ??= client.all(repoPath(repository, "pulls?state=open"), listOf(GiteaPull));
  const listClosed = (): Promise<GiteaPull[]> =>
    closed ??= client.all(repoPath(repository, "pulls?state=closed&sort=recentupdate"), listOf(GiteaPull), {
      until: isBeforeAll,
    });

  async function choose(subject: Subject, pulls: GiteaPull[]): Promise<GiteaPull | undefined> {
    const candidates = pulls.filter(({ head }) => head.label === subject.branch).map((pull) => (
      { number: pull.number, isOpen: pull.state === "open", closedAt: pull.closed_at, forkOwner: forkOwnerOf(pull) }
    ));
    const chosen = chooseAdopted(candidates, { ...subject, viewer: (await client.login()).user });
    return pulls.find(({ number }) => number === chosen);
  }

  return async (subject) => {
    const { adopt, prNumber } = subject;
    const adopted = adopt && (await choose(subject, await listOpen()) ?? await choose(subject, await listClosed()));
    if (adopted) return adopted;
    if (prNumber === null) return null;
    const listed = usesList && (await listOpen()).find(({ number }) => number === prNumber);
    return listed || await client.get(repoPath(repository, `pulls/${prNumber}`), GiteaPull);
  };
}
