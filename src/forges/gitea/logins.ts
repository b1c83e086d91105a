import * as z from "zod";
import { parseAnswer } from "../../platform/answer.ts";
import { PabloError } from "../../platform/errors.ts";
import { parseJson } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import type { Environment } from "../../platform/paths.ts";
import { complaintOf, type ProgramResult, runProgram } from "../../platform/program.ts";
import { sameHost } from "../pull_request.ts";
import { TEA_OPTIONS } from "./tea.ts";

export const LIST_LOGINS = ["tea", "login", "list", "--output", "json"] as const;

const TeaLogin = z.object({
  name: z.string(),
  url: z.string(),
  ssh_host: z.string().default(""),
  user: z.string().default(""),
  default: z.unknown().optional(),
});
export type TeaLogin = z.infer<typeof TeaLogin>;

/** The last listing. It holds no token. */
const listed = new WeakMap<Environment, TeaLogin[]>();

/** The login for a server. Every call names one, since tea would otherwise fall back to that of another server. */
export async function loginFor(host: Host, server: string): Promise<TeaLogin> {
  const login = listedLogin(host.env, server);
  if (login) return login;
  const logins = parseLogins(await runProgram(host, LIST_LOGINS, TEA_OPTIONS));
  listed.set(host.env, logins);
  return chooseLogin(logins, server);
}

/** As {@link loginFor}, without starting tea. */
export function listedLogin(env: Environment, server: string): TeaLogin | null {
  const found = loginsOf(listed.get(env) ?? [], server);
  return serversOf(found).length === 1 ? chooseLogin(found, server) : null;
}

/** A watcher lives for weeks, in which logins are renamed and replaced. */
export function forgetLogins(env: Environment): void {
  listed.delete(env);
}

export function parseLogins(result: ProgramResult): TeaLogin[] {
  if (result.code !== 0) throw new PabloError(`tea cannot list its logins: ${complaintOf(result)}`);
  return parseAnswer("tea", z.array(TeaLogin), parseJson(result.stdout));
}

export function chooseLogin(logins: readonly TeaLogin[], server: string): TeaLogin {
  const found = loginsOf(logins, server);
  const login = found.find((one) => String(one.default) === "true") ?? found[0];
  if (!login) throw new PabloError(`tea is not logged in to ${server}`, { hint: loginHint(`https://${server}`) });
  const servers = serversOf(found);
  if (servers.length === 1) return login;
  throw new PabloError(`tea has logins for several servers on ${server}: ${servers.join(", ")}`, {
    hint: "Set issue_tracker.repo to host:port/owner/repo in the project's file.",
  });
}

export function loginHint(url: string): string {
  return `Log in with: tea login add --url ${url}`;
}

export function webHostOf({ url }: TeaLogin): string {
  return URL.parse(url)?.host ?? "";
}

/** An ssh remote has no web port, and may have another name than the web server. */
function loginsOf(logins: readonly TeaLogin[], server: string): TeaLogin[] {
  const exact = logins.filter((login) => webHostOf(login) === server.replace(/:(80|443)$/, ""));
  if (exact.length > 0 || server.includes(":")) return exact;
  return logins.filter((login) =>
    [webHostOf(login), login.ssh_host].some((host) => sameHost({ host }, { host: server }))
  );
}

function serversOf(logins: readonly TeaLogin[]): string[] {
  return [...new Set(logins.map(webHostOf))];
}
