import type { Environment } from "../../platform/paths.ts";
import { complaintOf } from "../../platform/program.ts";
import { LOGGED_IN, type ToolProbe } from "../../platform/tool_probe.ts";
import { EXIT_LOGGED_OUT, UNATTENDED } from "./gh.ts";
import { DEFAULT_HOST } from "./links.ts";

/** One request. `gh auth status` makes more, and blames the token for an outage or a rate limit. */
export function githubProbe(env: Environment, wanted: string | null): ToolProbe {
  const hostname = wanted ?? (env.GH_HOST || DEFAULT_HOST);
  const hostFlag = hostname === DEFAULT_HOST ? "" : ` --hostname ${hostname}`;
  const hint = `Run: gh auth login${hostFlag}`;
  return {
    name: hostFlag ? `gh ${hostname}` : "gh",
    argv: ["gh", "api", "--hostname", hostname, "graphql", "-f", "query=query { viewer { login } }"],
    env: UNATTENDED,
    installHint: "Install the GitHub CLI: https://cli.github.com",
    judge(result) {
      if (result.code === 0) return LOGGED_IN;
      if (result.code === EXIT_LOGGED_OUT) return { ok: false, message: `not logged in to ${hostname}`, hint };
      const complaint = complaintOf(result).replace(/^gh: /, "");
      if (complaint.includes("HTTP 401")) return { ok: false, message: `the login was refused: ${complaint}`, hint };
      // The quota is counted per login, so the login works. Jobs that need only git can still run.
      if (/rate limit/i.test(complaint)) return { ok: true, message: `logged in, but: ${complaint}`, hint: null };
      const retry = `Check the network and the status of ${hostname}, then try: gh api user${hostFlag}`;
      return { ok: false, message: `no usable answer from ${hostname}: ${complaint}`, hint: retry };
    },
  };
}
