import type { Link } from "../pull_request.ts";

export const DEFAULT_HOST = "github.com";

/** Reads a link to an issue or a pull request, or to one of its tabs, on any host. */
export function parseLink(url: URL): Link | null {
  const [, owner, name, kind, number] = url.pathname.match(/^\/([^/]+)\/([^/]+)\/(issues|pull)\/(\d+)(?:\/|$)/) ?? [];
  if (!owner || !name) return null;
  const repository = { host: canonicalHost(url.hostname), owner, name };
  return { repository, kind: kind === "pull" ? "pull" : "issue", number: Number(number) };
}

/** Folds `www.github.com` and `ssh.github.com` into `github.com`. */
export function canonicalHost(hostname: string): string {
  return hostname.toLowerCase().replace(/^(www|ssh)\.(?=github\.com$)/, "");
}
