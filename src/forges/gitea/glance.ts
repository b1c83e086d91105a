import * as z from "zod";
import { MINUTE_MS } from "../../platform/clock.ts";
import { parseJson } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { type Known, settle } from "../../platform/known.ts";
import { sha256 } from "../../platform/sha256.ts";
import type { Glance, GlanceAnswer, GlanceRequest, WatchedPullRequest } from "../glance.ts";
import { GiteaClient, listOf, repoPath } from "./client.ts";
import { forgetChecks } from "./memory.ts";
import { GiteaPull, GiteaTime, isSettled, OVERLAP_MS, utcSeconds } from "./shapes.ts";
import { fetchStatuses, isRunning } from "./statuses.ts";

/** For this long after a push or a change, CI may still start. */
const STARTING_MS = 2 * MINUTE_MS;

const Change = z.object({ number: z.number(), updated_at: GiteaTime, repository: z.object({ full_name: z.string() }) });
type Change = z.infer<typeof Change>;

/** The fingerprint, which also carries what the next look needs. */
const Seen = z.object({
  updatedAt: z.string(),
  /** False while a second change could still get the same time. */
  settled: z.boolean(),
  headSha: z.string(),
  isOwn: z.boolean(),
  statuses: z.string(),
});
type Seen = z.infer<typeof Seen>;

/** One list of what has changed, and the statuses of each pull request whose CI is running or may be about to. */
export async function glance(host: Host, { hostname, pullRequests, cursor }: GlanceRequest): Promise<GlanceAnswer> {
  const client = new GiteaClient(host, hostname);
  const lists = new Map<string, Promise<Change[]>>();
  const isOneRepository = new Set(pullRequests.map(({ repository }) => repoPath(repository, ""))).size === 1;

  async function hasChanged({ repository, number }: WatchedPullRequest, seen: Seen): Promise<boolean> {
    if (!cursor || !seen.settled) return true;
    // The search spans repositories, but is only bounded when kept to the user's own pull requests.
    const route = seen.isOwn && !isOneRepository
      ? "repos/issues/search?created=true&"
      : repoPath(repository, "issues?");
    const list = lists.get(route) ?? client.all(`${route}type=pulls&state=all&since=${cursor}`, listOf(Change));
    lists.set(route, list);
    const slug = `${repository.owner}/${repository.name}`.toLowerCase();
    const isHere = (change: Change): boolean =>
      route.startsWith(repoPath(repository, "")) || change.repository.full_name.toLowerCase() === slug;
    return (await list).some((change) =>
      change.number === number && isHere(change) && change.updated_at !== seen.updatedAt
    );
  }

  async function look(watched: WatchedPullRequest): Promise<Glance> {
    const { repository, number, last } = watched;
    let seen = Seen.safeParse(parseJson(last?.fingerprint ?? "")).data;
    if (!seen || await hasChanged(watched, seen)) {
      const { updated_at, head, user } = await client.get(repoPath(repository, `pulls/${number}`), GiteaPull);
      const isOwn = user.author?.toLowerCase() === (await client.login()).user.toLowerCase();
      const settled = isSettled(updated_at, client.startedAt);
      seen = { updatedAt: updated_at, settled, headSha: head.sha, isOwn, statuses: seen?.statuses ?? "" };
    } else if (last && !last.isCiRunning && (client.startedAt ?? 0) - Date.parse(seen.updatedAt) > STARTING_MS) {
      return last;
    }
    const checks = await fetchStatuses(client, repository, seen.headSha);
    const statuses = sha256(checks.map(({ id, state }) => `${id} ${state}`).sort().join());
    if (seen.statuses && seen.statuses !== statuses) forgetChecks({ host, repository }, number);
    return { fingerprint: JSON.stringify({ ...seen, statuses }), isCiRunning: isRunning(checks) };
  }

  const glances: Known<Glance>[] = [];
  for (const watched of pullRequests) glances.push(await settle(() => look(watched)));
  host.signal?.throwIfAborted();
  // A change that could not be followed up has to be listed again.
  const missedOne = cursor && glances.some(({ known }, index) => !known && pullRequests[index]?.last);
  return {
    glances,
    cost: client.requests,
    retryAfterSeconds: client.retryAfterSeconds,
    cursor: client.startedAt && !missedOne ? utcSeconds(client.startedAt - OVERLAP_MS) : undefined,
  };
}
