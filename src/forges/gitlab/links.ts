import type { Link } from "../pull_request.ts";

/** Links from before GitLab 13 lack the `/-`. */
const LINK = /^\/(.+?)\/([^/]+?)(?:\/-)?\/(issues|work_items|merge_requests)\/(\d+)(?:\/|\.diff$|\.patch$|$)/;

/** Reads a link to an issue or a merge request, or to one of its tabs, on any host. */
export function parseLink(url: URL): Link | null {
  const [, owner, name, kind, number] = url.pathname.match(LINK) ?? [];
  // A group's work items are numbered apart from those of its projects.
  if (!owner || !name || name === "-" || /^groups(\/|$)/.test(owner)) return null;
  const repository = { host: canonicalHost(url.host), owner, name };
  return { repository, kind: kind === "merge_requests" ? "pull" : "issue", number: Number(number) };
}

/** Folds `www.gitlab.com`, and `altssh.gitlab.com` for ssh on port 443, into `gitlab.com`. */
export function canonicalHost(host: string): string {
  return host.replace(/^(www|altssh)\.(?=gitlab\.com$)/, "");
}
