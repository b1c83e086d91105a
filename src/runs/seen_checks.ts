import * as z from "zod";
import type { PullRequest } from "../forges/pull_request.ts";
import { storedChecks } from "../forges/stored_checks.ts";
import { writeJsonAtomically } from "../platform/atomic_file.ts";
import { SECOND_MS } from "../platform/clock.ts";
import { readJson } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { runFile } from "./run_store.ts";

export type SeenChecks = Pick<PullRequest, "number" | "url" | "headSha" | "baseBranch" | "checks" | "checksError">;

/** A run that waited for longer, as in the queue, asks the forge again: more jobs may have failed since. */
const FRESH_MS = 10 * SECOND_MS;

const storedSchema = z.object({
  seenAt: z.number(),
  number: z.number(),
  url: z.string(),
  headSha: z.string(),
  baseBranch: z.string(),
  checks: storedChecks,
});

/** Keeps the checks that a run is launched for, which spares its supervisor the same query. */
export function saveSeenChecks(
  host: Host,
  runId: string,
  { number, url, headSha, baseBranch, checks }: SeenChecks,
): void {
  const stored = { seenAt: host.now().getTime(), number, url, headSha, baseBranch, checks };
  writeJsonAtomically(runFile(host, runId, "checks.json"), stored);
}

/** Null unless the checks could be read, and that was just now. */
export function readSeenChecks(host: Host, runId: string): SeenChecks | null {
  const stored = storedSchema.safeParse(readJson(runFile(host, runId, "checks.json"))).data;
  return stored && host.now().getTime() - stored.seenAt <= FRESH_MS ? stored : null;
}
