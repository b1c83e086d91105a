import { join } from "node:path";
import * as z from "zod";
import { writeFileAtomically } from "../../platform/atomic_file.ts";
import { DAY_MS } from "../../platform/clock.ts";
import { sha256 } from "../../platform/sha256.ts";
import type { At } from "../forge.ts";
import { storedChecks } from "../stored_checks.ts";
import { PullActivity } from "./activity.ts";
import { MergeStanding } from "./merge_blockers.ts";

const KEPT_MS = 7 * DAY_MS;

const RememberedPull = z.object({
  /** This machine's clock when the checks were read. */
  readAt: z.number(),
  /** What the listing said then. Null when the next poll has to ask again anyway. */
  stamp: z.string().nullable(),
  headSha: z.string(),
  activity: PullActivity,
  standing: MergeStanding,
  /** Resolving a thread, or opening it again, does not change the stamp. */
  hasThreads: z.boolean(),
  checks: storedChecks.nullable(),
  trialMerge: z.object({ commits: z.string(), verdict: z.enum(["clean", "conflicting", "unknown"]) }).optional(),
});
export type RememberedPull = z.infer<typeof RememberedPull>;

/** What earlier polls read of one repository, by number. Losing it costs requests, and nothing else. */
const GiteaMemory = z.object({
  pulls: z.record(z.string(), RememberedPull),
  /** `asOf` is on the server's clock. */
  issues: z.record(z.string(), z.object({ readAt: z.number(), asOf: z.number(), status: z.string() })),
});
export type GiteaMemory = z.infer<typeof GiteaMemory>;

export function recall(at: At): GiteaMemory {
  try {
    return GiteaMemory.parse(JSON.parse(Deno.readTextFileSync(fileOf(at))));
  } catch {
    return { pulls: {}, issues: {} };
  }
}

/** Adds to the file as it is now, since the watcher and a command may poll at once. */
export function remember(at: At, learnt: GiteaMemory): void {
  const oldest = at.host.now().getTime() - KEPT_MS;
  const merged = (...records: Record<string, { readAt: number }>[]): unknown =>
    Object.fromEntries(records.flatMap(Object.entries).filter(([, { readAt }]) => readAt > oldest));
  const { pulls, issues } = recall(at);
  const text = JSON.stringify({ pulls: merged(pulls, learnt.pulls), issues: merged(issues, learnt.issues) });
  try {
    writeFileAtomically(fileOf(at), text);
  } catch {
    // An analyst's sandbox is read-only. The next poll asks again.
  }
}

/** Makes the next poll read a pull request's checks, whatever the listing says. */
export function forgetChecks(at: At, number: number): void {
  const pull = recall(at).pulls[number];
  if (pull?.checks) remember(at, { pulls: { [number]: { ...pull, checks: null } }, issues: {} });
}

function fileOf({ host, repository: { host: server, owner, name } }: At): string {
  return join(host.paths.root, "cache", "gitea", `${sha256(`${server}/${owner}/${name}`).slice(0, 16)}.json`);
}
