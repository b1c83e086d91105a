import { join, resolve } from "node:path";
import { FORGE_NAMES, type ForgeName, isForgeName } from "../domain/forge_name.ts";
import { unlessUnreadable } from "../platform/files.ts";
import type { Environment } from "../platform/paths.ts";
import type { RepositorySource } from "./forge.ts";
import { FORGES } from "./registry.ts";
import { parseRemoteUrl } from "./remote_address.ts";

const [DEFAULT_FORGE] = FORGE_NAMES;
/** `owner/repo`, alone or after a host. */
const PLAIN_SLUG = /^([^/]*\.[^/]*\/)?[^/]+\/[^/]+$/;

/** The forge of a project that does not set `repo.forge`. */
export function detectForge(env: Environment, tracker: unknown, source: RepositorySource): ForgeName {
  if (isForgeName(tracker)) return tracker;
  // Such a project names a repository of the default forge, and its remote may be a mirror anywhere.
  if (source.slug !== null && PLAIN_SLUG.test(source.slug)) return DEFAULT_FORGE;
  return forgeOfHost(env, parseRemoteUrl(writtenUrlOf(source) ?? "")?.hostname);
}

/** A host that no forge owns is taken for a private server of the default one. */
export function forgeOfHost(env: Environment, hostname: string | undefined): ForgeName {
  return FORGE_NAMES.find((name) => hostname && FORGES[name].ownsHost(env, hostname.toLowerCase())) ?? DEFAULT_FORGE;
}

/** Every command loads every project, which leaves no time to start git. So this reads the file that git writes. */
function writtenUrlOf({ repoPath, remote }: RepositorySource): string | undefined {
  const link = readIfFile(join(repoPath, ".git"))?.match(/^gitdir: (.+)/)?.[1];
  const gitDir = resolve(repoPath, link ?? ".git");
  const config = readIfFile(resolve(gitDir, readIfFile(join(gitDir, "commondir"))?.trim() ?? ".", "config"));
  const section = config?.split(/^\s*\[/m).find((text) => text.startsWith(`remote "${remote}"]`));
  return section?.match(/^\s*url\s*=\s*"?([^\s"]+)/im)?.[1];
}

/** A checkout that cannot be read is reported by whatever uses it, and must not stop the settings from loading. */
function readIfFile(path: string): string | undefined {
  return unlessUnreadable(() => Deno.readTextFileSync(path)) ?? undefined;
}
