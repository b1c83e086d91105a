import { askRemote, type RemoteBranches } from "../git/ask_remote.ts";
import { tryGit } from "../git/git.ts";
import { commitOf, listRemotes } from "../git/refs.ts";
import { summaryOf } from "../platform/errors.ts";
import type { Host } from "../platform/host.ts";
import { shellQuote } from "../platform/shell_quote.ts";
import type { Project } from "./project.ts";

/** How a checkout or its remote differs from the project's file. */
export interface Misfit {
  key: "repo.primary_remote" | "repo.primary_branch";
  message: string;
  /** False when tasks can go on, or when the remote could not be asked. */
  isError: boolean;
}

type Repo = Pick<Project["repo"], "path" | "primary_remote" | "primary_branch">;

/** Asks the primary remote whether it still has the primary branch. It changes nothing. */
export async function checkRemote(host: Host, repo: Repo): Promise<Misfit | null> {
  const { path, primary_remote: remote, primary_branch: primary } = repo;
  const ofRemote = (isError: boolean, message: string): Misfit => ({ key: "repo.primary_remote", message, isError });
  const ofBranch = (isError: boolean, message: string): Misfit => ({ key: "repo.primary_branch", message, isError });
  const remotes = await listRemotes(host, path);
  if (remotes.length > 0 && !remotes.includes(remote)) {
    return ofRemote(true, `the checkout has no remote "${remote}", only ${remotes.join(", ")}`);
  }
  let asked: RemoteBranches;
  try {
    asked = remotes.length > 0 ? await askRemote(host, path, remote) : { names: [], defaultBranch: null };
  } catch (error) {
    return ofRemote(false, `${remote} cannot be asked for its branches: ${summaryOf(error)}`);
  }
  const { names, defaultBranch } = asked;
  if (names.length === 0) {
    if (!await commitOf(host, path, `refs/heads/${primary}`)) return ofBranch(true, `there is no branch "${primary}"`);
    const cause = remotes.length > 0 ? `${remote} is empty` : "the checkout has no remote";
    return ofRemote(false, `${cause}, so tasks start from the local "${primary}"`);
  }
  const nowDefault = `its default branch is now "${defaultBranch}"`;
  if (!names.includes(primary)) {
    return ofBranch(true, `${remote} has no branch "${primary}"${defaultBranch ? `; ${nowDefault}` : ""}`);
  }
  // A primary branch that was never the default one is the user's choice.
  if (!defaultBranch || defaultBranch === primary || await clonedDefaultOf(host, path, remote) !== primary) return null;
  return ofBranch(false, `${remote} still has "${primary}", but ${nowDefault}`);
}

/** A renamed default branch lives on under its old name as soon as anybody pushes that again. */
export async function warnOfNewDefault(host: Host, { repo, file }: Project): Promise<void> {
  if (await clonedDefaultOf(host, repo.path, repo.primary_remote) !== repo.primary_branch) return;
  const misfit = await checkRemote(host, repo);
  if (misfit?.key !== "repo.primary_branch" || misfit.isError) return;
  const keep = shellQuote("git", "remote", "set-head", repo.primary_remote, "--auto");
  host.warn(`${misfit.message}. Set repo.primary_branch in ${file} or, to stay with it, run: ${keep}`);
}

/** The remote's default branch when the clone was made, or as the user has set it since. */
export async function clonedDefaultOf(host: Host, path: string, remote: string): Promise<string | null> {
  const head = await tryGit(host, path, ["symbolic-ref", "--quiet", `refs/remotes/${remote}/HEAD`]);
  return head?.replace(`refs/remotes/${remote}/`, "") ?? null;
}
