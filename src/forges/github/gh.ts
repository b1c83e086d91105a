import { rateLimitIn } from "../../platform/answer.ts";
import { SECOND_MS } from "../../platform/clock.ts";
import { PabloError } from "../../platform/errors.ts";
import type { Host } from "../../platform/host.ts";
import { complaintOf, type ProgramResult, runProgram } from "../../platform/program.ts";
import type { Repository } from "../pull_request.ts";

const TIME_LIMIT_MS = 45 * SECOND_MS;
export const EXIT_LOGGED_OUT = 4;
export const UNATTENDED = {
  GH_PROMPT_DISABLED: "1",
  GH_NO_UPDATE_NOTIFIER: "1",
  GH_DEBUG: undefined,
  DEBUG: undefined,
};

/** Runs `gh api` against the repository's host, whatever its exit code. */
export function ghApi(host: Host, repository: Repository, args: string[], stdin?: string): Promise<ProgramResult> {
  const argv = ["gh", "api", "--hostname", repository.host, ...args] as const;
  // The caller's folder may be a worktree that has just been removed.
  return runProgram(host, argv, { cwd: "/", env: UNATTENDED, stdin, timeoutMs: TIME_LIMIT_MS });
}

export function restPath({ owner, name }: Repository, path: string): string {
  return `repos/${owner}/${name}/${path}`;
}

/** Why a call failed, with the way to log in when that is the cause. */
export function ghFailure(repository: Repository, result: ProgramResult): PabloError {
  const hint = `Log in with: gh auth login --hostname ${repository.host}`;
  if (result.code === EXIT_LOGGED_OUT) return new PabloError(`gh is not logged in to ${repository.host}`, { hint });
  const complaint = complaintOf(result).replace(/^gh: /, "");
  return complaint.includes("HTTP 401") ? new PabloError(complaint, { hint }) : errorFrom(complaint);
}

/** GitHub's complaint as an error, whose class tells a rate limit from the rest. */
export function errorFrom(complaint: string): PabloError {
  return rateLimitIn(complaint) ?? new PabloError(complaint);
}
