import { withGitSettings } from "../../git/with_git_settings.ts";
import { createHost, type Host } from "../../platform/host.ts";
import type { Rewrite } from "../task.ts";

/** Settings with which git would do more, or other, than take one branch onto its target and push that branch. */
const PLAIN_SETTINGS = [
  "rebase.autoSquash=false",
  "rebase.autoStash=false",
  "rebase.backend=merge",
  "rebase.forkPoint=false",
  "rebase.rebaseMerges=false",
  "rebase.updateRefs=false",
  "merge.autoStash=false",
  "merge.ff=true",
  "rerere.enabled=false",
  "submodule.recurse=false",
  "push.followTags=false",
  "push.recurseSubmodules=no",
  "core.logAllRefUpdates=true",
  // By default, continuing after a conflict drops each line of the message that begins with #, as in "#45 Round totals".
  "commit.cleanup=scissors",
];

export function reflogTag({ id }: Rewrite): string {
  return `pablo sync ${id}`;
}

/** For all that runs during a rewrite, the conflict resolver included: its git is plain, and signs its reflog entries. */
export function rewriteHost(host: Host, branch: string, rewrite: Rewrite): Host {
  const { env } = withGitSettings(host, [...PLAIN_SETTINGS, `branch.${branch}.mergeOptions=`]);
  return createHost({ ...host, env: { ...env, GIT_REFLOG_ACTION: reflogTag(rewrite) } });
}
