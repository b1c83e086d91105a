import * as z from "zod";
import { parseAnswer, rateLimitIn } from "../../platform/answer.ts";
import { SECOND_MS } from "../../platform/clock.ts";
import { PabloError } from "../../platform/errors.ts";
import { parseJson } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import type { Environment } from "../../platform/paths.ts";
import { type Argv, complaintOf, type ProgramResult, runProgram } from "../../platform/program.ts";
import type { At } from "../forge.ts";
import type { Repository } from "../pull_request.ts";
import { GITLAB } from "./about.ts";

const TIME_LIMIT_MS = 45 * SECOND_MS;
export const UNATTENDED = { ...GITLAB.unattended, GLAB_DEBUG_HTTP: undefined, DEBUG: undefined };

/** glab has no login for the host, or GitLab refused it. */
export class GlabLoginError extends PabloError {
  constructor(message: string, server: string) {
    super(message, { hint: `Log in with: ${loginCommand(server)}` });
  }
}

export function loginCommand(server: string): string {
  const [name, port] = server.split(":");
  return `glab auth login --hostname ${name}${port ? ` --api-host ${server}` : ""}`;
}

/** How to start `glab api` for a server, which is named as glab's login names it. */
export function apiStart(server: string, args: string[]): { argv: Argv; cwd: string; env: Environment } {
  // --hostname refuses a port. The variable takes one, and decides outside a checkout.
  const flag = server.includes(":") ? [] : ["--hostname", server];
  return { argv: ["glab", "api", ...flag, ...args], cwd: "/", env: { ...UNATTENDED, GITLAB_HOST: server } };
}

/** Runs `glab api`, whatever its exit code. */
export function glabApi(host: Host, server: string, args: string[], stdin?: string): Promise<ProgramResult> {
  const { argv, ...start } = apiStart(server, args);
  return runProgram(host, argv, { ...start, stdin, timeoutMs: TIME_LIMIT_MS });
}

export function fullPathOf({ owner, name }: Repository): string {
  return `${owner}/${name}`;
}

export function restPath(fullPath: string, path: string): string {
  return `projects/${encodeURIComponent(fullPath)}/${path}`;
}

/** Every page of one of the project's lists. */
export async function restList<T>({ host, repository }: At, path: string, item: z.ZodType<T>): Promise<T[]> {
  const url = restPath(fullPathOf(repository), `${path}?per_page=100`);
  const result = await glabApi(host, repository.host, ["--paginate", "--output", "ndjson", url]);
  if (result.code !== 0) throw glabFailure(repository.host, result);
  return parseAnswer("GitLab", z.array(item), result.stdout.split("\n").filter(Boolean).map((line) => parseJson(line)));
}

/** Why a call failed. The error's class tells a refused login and a rate limit from the rest. */
export function glabFailure(server: string, result: ProgramResult): PabloError {
  // glab sets its own errors in a padded box under the word ERROR.
  const complaint = complaintOf(result).replace(/\s+/g, " ").replace(/^(glab:|ERROR) /, "");
  if (/HTTP 401|Invalid token|Unauthenticated|invalid_grant/i.test(complaint)) {
    return new GlabLoginError(`the login to ${server} was refused: ${complaint}`, server);
  }
  return rateLimitIn(complaint) ?? new PabloError(complaint);
}
