import { basename, dirname } from "node:path";
import { tryGit } from "../git/git.ts";
import { currentBranch, findCheckout, listRemotes } from "../git/refs.ts";
import { PabloError } from "../platform/errors.ts";
import { absolutePath, type Host } from "../platform/host.ts";

/** What a checkout tells about the project to be made for it. */
export interface RepositoryFacts {
  path: string;
  suggestedName: string;
  /** Null when it has none. */
  remote: string | null;
  primaryBranch: string;
  email: string | null;
}

/** Looks at the checkout that holds a folder, without using the network. */
export async function inspectRepository(host: Host, folder: string): Promise<RepositoryFacts> {
  const absolute = absolutePath(host, folder);
  const checkout = await findCheckout(host, absolute);
  if (!checkout) {
    throw new PabloError(`Cannot add "${absolute}" as a project: it is not a git checkout`, {
      hint: "Run this inside a checkout, or name one with --path.",
    });
  }
  // A linked worktree may be removed any day, so the project gets the checkout that it belongs to.
  const path = basename(checkout.commonDir) === ".git" ? dirname(checkout.commonDir) : checkout.root;
  const remotes = await listRemotes(host, path);
  const remote = remotes.includes("origin") ? "origin" : remotes[0] ?? null;
  const remoteHead = remote && await tryGit(host, path, ["symbolic-ref", "--quiet", `refs/remotes/${remote}/HEAD`]);
  return {
    path,
    suggestedName: basename(path).replace(/[\s\\]+/g, "-").replace(/^[.-]+/, ""),
    remote,
    primaryBranch: remoteHead?.replace(`refs/remotes/${remote}/`, "") ?? await currentBranch(host, path) ?? "main",
    email: await tryGit(host, path, ["config", "user.email"]),
  };
}
