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
  const quoted = [...PLAIN_SETTINGS, `branch.${branch}.mergeOptions=`].map((setting) => {
    const split = setting.lastIndexOf("=");
    return `'${setting.slice(0, split).replaceAll("'", "'\\''")}'='${setting.slice(split + 1)}'`;
  });
  // The variable through which git hands its own -c options down.
  const GIT_CONFIG_PARAMETERS = [host.env.GIT_CONFIG_PARAMETERS, ...quoted].filter(Boolean).join(" ");
  return createHost({ ...host, env: { ...host.env, GIT_CONFIG_PARAMETERS, GIT_REFLOG_ACTION: reflogTag(rewrite) } });
}
