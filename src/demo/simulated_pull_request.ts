import * as z from "zod";
import { writeJsonAtomically } from "../platform/atomic_file.ts";
import { readText } from "../platform/files.ts";

const Stored = z.object({
  branch: z.string(),
  sha: z.string(),
  createdAt: z.string(),
  /** Null while it is a draft. */
  readyAt: z.string().nullable(),
  approvedAt: z.string().nullable(),
  mergedAt: z.string().nullable(),
  ci: z.object({ passed: z.boolean(), log: z.string() }),
});

/** All that changes on the simulated GitHub. The tour and its `gh` share it through a file. */
export type SimulatedPullRequest = z.infer<typeof Stored>;

/** Null until the pull request is opened. */
export function readPullRequest(path: string): SimulatedPullRequest | null {
  const text = readText(path);
  return text === null ? null : Stored.parse(JSON.parse(text));
}

export function updatePullRequest(path: string, changes: Partial<SimulatedPullRequest>): void {
  writeJsonAtomically(path, Stored.parse({ ...readPullRequest(path), ...changes }));
}
