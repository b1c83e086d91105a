import { PabloError } from "../../platform/errors.ts";
import type { Host } from "../../platform/host.ts";
import type { RepositorySource } from "../forge.ts";
import { locateRemote } from "../locate_repository.ts";
import type { Repository } from "../pull_request.ts";
import { isGitHubHost } from "./about.ts";
import { canonicalHost, DEFAULT_HOST } from "./links.ts";

const SLUG = /^(?:(\w[\w.-]*)\/)?([\w.-]+)\/([\w.-]+?)(?:\.git)?$/;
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
  const remoteHost = (await locate(host, source))?.host ?? DEFAULT_HOST;
  return { host: isGitHubHost(host.env, remoteHost) ? remoteHost : DEFAULT_HOST, owner, name };
}

async function fromRemote(host: Host, source: RepositorySource): Promise<Repository> {
  const location = await locate(host, source);
  const [, extra, owner, name] = location?.path.match(SLUG) ?? [];
  if (location && !extra && owner && name) return { host: location.host, owner, name };
  // The URL is left out: it may hold a token.
  const cause = `remote "${source.remote}" is missing or not on GitHub, and issue_tracker.repo is not set`;
  throw new PabloError(`Cannot find the GitHub repository of "${source.repoPath}": ${cause}`, { hint: SET_SLUG });
}

async function locate(host: Host, source: RepositorySource): Promise<{ host: string; path: string } | null> {
  const address = await locateRemote(host, source, (name) => isGitHubHost(host.env, canonicalHost(name)));
  return address && { host: canonicalHost(address.hostname), path: address.path };
}
