import { join } from "node:path";
import { parseDocument } from "yaml";
import { tryGit } from "../../git/git.ts";
import { SECOND_MS } from "../../platform/clock.ts";
import { PabloError } from "../../platform/errors.ts";
import { readText } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { homeFolder } from "../../platform/paths.ts";
import { findProgram, runProgram } from "../../platform/program.ts";
import type { RepositorySource } from "../forge.ts";
import type { Repository } from "../pull_request.ts";
import { canonicalHost, DEFAULT_HOST } from "./links.ts";

const SLUG = /^(?:(\w[\w.-]*)\/)?([\w.-]+)\/([\w.-]+?)(?:\.git)?$/;
const URL_REMOTE = /^([a-z+]+):\/\/(?:[^/]*@)?(\w[\w.-]*)(?::\d*)?\/(.*)$/i;
const SCP_REMOTE = /^(?:[^/@]+@)?(\w[\w.-]*):(?!\/\/)(.*)$/;
const SET_SLUG = "Set issue_tracker.repo to owner/repo, or host/owner/repo, in the project's file.";

/** The repository that holds a project's issues and pull requests: the configured one, else the remote's. */
export async function resolveRepository(host: Host, source: RepositorySource): Promise<Repository> {
  if (source.slug === null) return await fromRemote(host, source);
  const [, slugHost, owner, name] = source.slug.match(SLUG) ?? [];
  if (!owner || !name) {
    throw new PabloError(`Cannot use issue_tracker.repo "${source.slug}": it is not a repository`, { hint: SET_SLUG });
  }
  if (slugHost) return { host: canonicalHost(slugHost), owner, name };
  // The remote may be a mirror, which must not be taken for an Enterprise server.
  const remoteHost = (await locateRemote(host, source))?.host ?? DEFAULT_HOST;
  return { host: isGitHubHost(host, remoteHost) ? remoteHost : DEFAULT_HOST, owner, name };
}

async function fromRemote(host: Host, source: RepositorySource): Promise<Repository> {
  const location = await locateRemote(host, source);
  const [, extra, owner, name] = location?.path.match(SLUG) ?? [];
  if (location && !extra && owner && name) return { host: location.host, owner, name };
  // The URL is left out: it may hold a token.
  const cause = `remote "${source.remote}" is missing or not on GitHub, and issue_tracker.repo is not set`;
  throw new PabloError(`Cannot find the GitHub repository of "${source.repoPath}": ${cause}`, { hint: SET_SLUG });
}

/** Null for a remote that is missing or a local path. */
async function locateRemote(host: Host, source: RepositorySource): Promise<{ host: string; path: string } | null> {
  // The first applies insteadOf, which expands a shorthand. Where that leads to a local mirror, the URL as written tells.
  for (const args of [["remote", "get-url", "--", source.remote], ["config", `remote.${source.remote}.url`]]) {
    const url = await tryGit(host, source.repoPath, args) ?? "";
    const [scheme, name, path] = url.match(URL_REMOTE)?.slice(1) ?? ["ssh", ...url.match(SCP_REMOTE)?.slice(1) ?? []];
    if (!name || !path || scheme === "file") continue;
    const realName = scheme?.includes("ssh") ? await resolveSshAlias(host, name) : name;
    return { host: canonicalHost(realName), path: path.replace(/^\/+|\/+$/g, "") };
  }
  return null;
}

async function resolveSshAlias(host: Host, alias: string): Promise<string> {
  if (isGitHubHost(host, canonicalHost(alias)) || !findProgram(host, "ssh")) return alias;
  const { stdout } = await runProgram(host, ["ssh", "-G", alias], { cwd: "/", timeoutMs: 10 * SECOND_MS });
  return stdout.match(/^hostname (\S+)/m)?.[1] ?? alias;
}

/** Whether this is github.com or a host that gh is set up for. */
function isGitHubHost(host: Host, name: string): boolean {
  const { env } = host;
  if (name === DEFAULT_HOST || name === env.GH_HOST?.toLowerCase()) return true;
  const folder = env.GH_CONFIG_DIR || join(env.XDG_CONFIG_HOME || join(homeFolder(env), ".config"), "gh");
  const hosts = readText(join(folder, "hosts.yml"));
  if (hosts === null) return false;
  return parseDocument(hosts).has(name);
}
