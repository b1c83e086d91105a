import { basename, dirname } from "node:path";
import { FORGES } from "../forges/registry.ts";
import { askRemote } from "../git/ask_remote.ts";
import { tryGit } from "../git/git.ts";
import { currentBranch, findCheckout, listRemotes } from "../git/refs.ts";
import { PabloError } from "../platform/errors.ts";
import { absolutePath, type Host } from "../platform/host.ts";
import { clonedDefaultOf } from "./check_remote.ts";

/** What a checkout tells about the project to be made for it. */
export interface RepositoryFacts {
  path: string;
  suggestedName: string;
  /** Null when it has none. */
  remote: string | null;
  primaryBranch: string;
}

/** Looks at the checkout that holds a folder, and asks its remote for the default branch if it can be reached. */
export async function inspectRepository(host: Host, folder: string): Promise<RepositoryFacts> {
  const absolute = absolutePath(host, folder);
  const checkout = await findCheckout(host, absolute);
  const isBare = await tryGit(host, "/", ["-C", absolute, "config", "--bool", "core.bare"]) === "true";
  const refusal = new PabloError(`Cannot add "${absolute}" as a project: it is not a git checkout`, {
    hint: isBare
      ? "Give its primary branch a worktree with git worktree add, then try again."
      : "Run this inside a checkout, or name one with --path.",
  });
  if (!checkout && !isBare) throw refusal;
  // A linked worktree may be removed any day, so the project gets the checkout that it belongs to.
  const main = checkout &&
    (!isBare && basename(checkout.commonDir) === ".git" ? dirname(checkout.commonDir) : checkout.root);
  const remote = await primaryRemoteOf(host, main ?? absolute);
  const primaryBranch = await primaryBranchOf(host, main ?? absolute, remote);
  const holder = ["for-each-ref", "--format=%(worktreepath)", `refs/heads/${primaryBranch}`];
  const held = isBare && await tryGit(host, absolute, holder);
  const path = (held && (await findCheckout(host, held))?.root) || main;
  if (!path) throw refusal;
  // The worktrees of a bare repository are named after their branches.
  const name = basename(isBare && basename(path) === primaryBranch ? dirname(path) : path);
  return {
    path,
    suggestedName: name.replace(/[\s\\]+/g, "-").replace(/^[.-]+/, ""),
    remote,
    primaryBranch,
  };
}

/** Where pull requests belong. In a fork's clone that is the remote that gh was told of, or else `upstream`. */
async function primaryRemoteOf(host: Host, path: string): Promise<string | null> {
  const remotes = await listRemotes(host, path);
  for (const remote of remotes) {
    for (const key of Object.values(FORGES).flatMap(({ chosenRemoteKey }) => chosenRemoteKey ?? [])) {
      if (await tryGit(host, path, ["config", `remote.${remote}.${key}`]) === "base") return remote;
    }
  }
  return ["upstream", "origin"].find((name) => remotes.includes(name)) ?? remotes[0] ?? null;
}

async function primaryBranchOf(host: Host, path: string, remote: string | null): Promise<string> {
  const cloned = remote && await clonedDefaultOf(host, path, remote);
  const asked = remote ? await askRemote(host, path, remote).catch(() => null) : null;
  if (cloned && asked?.names.includes(cloned)) return cloned;
  return asked?.defaultBranch ?? cloned ?? await clonedDefaultOf(host, path, "origin") ??
    await currentBranch(host, path) ?? "main";
}
