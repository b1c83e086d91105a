import { tryGit } from "../git/git.ts";
import { SECOND_MS } from "../platform/clock.ts";
import { PabloError } from "../platform/errors.ts";
import type { Host } from "../platform/host.ts";
import { findProgram, runProgram } from "../platform/program.ts";
import type { ForgeInfo, RepositorySource } from "./forge.ts";
import type { Repository } from "./pull_request.ts";
import { parseRemoteUrl, type RemoteAddress } from "./remote_address.ts";

/**
 * Where a remote leads, with its host in lower case. Null for a remote that is missing or a local path.
 * `isReal` names the hosts that are not to be looked up as ssh aliases.
 */
export async function locateRemote(
  host: Host,
  { repoPath, remote }: Pick<RepositorySource, "repoPath" | "remote">,
  isReal: (hostname: string) => boolean = () => false,
): Promise<RemoteAddress | null> {
  // The first applies insteadOf, which expands a shorthand. Where that leads to a local mirror, the URL as written tells.
  for (const args of [["remote", "get-url", "--", remote], ["config", `remote.${remote}.url`]]) {
    const address = parseRemoteUrl(await tryGit(host, repoPath, args) ?? "");
    if (!address) continue;
    const mayBeAlias = address.isSsh && !isReal(address.hostname.toLowerCase());
    const hostname = mayBeAlias ? await resolveSshAlias(host, address.hostname) : address.hostname;
    return { ...address, hostname: hostname.toLowerCase() };
  }
  return null;
}

async function resolveSshAlias(host: Host, alias: string): Promise<string> {
  if (!findProgram(host, "ssh")) return alias;
  const { stdout } = await runProgram(host, ["ssh", "-G", alias], { cwd: "/", timeoutMs: 10 * SECOND_MS });
  return stdout.match(/^hostname (\S+)/m)?.[1] ?? alias;
}

/** For a forge that anyone may host: the remote gives the host, and the path too unless `issue_tracker.repo` does. */
export async function locateRepository(host: Host, source: RepositorySource, forge: ForgeInfo): Promise<Repository> {
  const remote = await locateRemote(host, source);
  const parts = (source.slug?.replace(/\.git$/, "") ?? remote?.path ?? "").split("/");
  const [first = ""] = parts;
  // A group's name may hold a dot too, so among subgroups it takes more than that to be a host.
  const namesHost = source.slug !== null && parts.length > 2 && (
    !forge.hasSubgroups || !remote || first.toLowerCase() === remote.hostname || /:\d+$|\..+\./.test(first) ||
    (first.includes(".") && forge.ownsHost(host.env, first.toLowerCase()))
  );
  const remoteHost = remote && (remote.port ? `${remote.hostname}:${remote.port}` : remote.hostname);
  const server = namesHost ? parts.shift()?.toLowerCase() : remoteHost;
  const name = parts.pop();
  // Without subgroups, whatever comes before the owner is the folder that the server is served from.
  const owner = forge.hasSubgroups ? parts.join("/") : parts.at(-1);
  if (server && owner && name && /^[\w./-]+$/.test(`${owner}/${name}`)) return { host: server, owner, name };
  // The URL is left out: it may hold a token.
  const cause = `remote "${source.remote}" is missing, or is not the address of one`;
  throw new PabloError(`Cannot find the ${forge.label} repository of "${source.repoPath}": ${cause}`, {
    hint: "Set issue_tracker.repo to host/owner/repo in the project's file.",
  });
}
