import { RateLimitError } from "../../platform/errors.ts";
import type { Environment } from "../../platform/paths.ts";
import { LOGGED_IN, type ToolProbe } from "../../platform/tool_probe.ts";
import { apiStart, glabFailure, GlabLoginError, loginCommand } from "./glab.ts";

const DEFAULT_HOST = "gitlab.com";

/** One request. `glab auth status` blames the token for an outage too. */
export function gitlabProbe(env: Environment, wanted: string | null): ToolProbe {
  const server = wanted ?? (env.GITLAB_HOST?.replace(/^https?:\/\/|\/$/g, "") || DEFAULT_HOST);
  return {
    name: server === DEFAULT_HOST ? "glab" : `glab ${server}`,
    ...apiStart(server, ["user"]),
    installHint: "Install the GitLab CLI: https://gitlab.com/gitlab-org/cli",
    judge(result) {
      if (result.code === 0) return LOGGED_IN;
      const failure = glabFailure(server, result);
      const login = loginCommand(server);
      if (failure instanceof GlabLoginError) return { ok: false, message: failure.message, hint: `Run: ${login}` };
      // Jobs that need only git can still run.
      if (failure instanceof RateLimitError) {
        return { ok: true, message: `rate limited: ${failure.message}`, hint: null };
      }
      const hint = `Check the network and the status of ${server}. If glab does not know it yet, run: ${login}`;
      return { ok: false, message: `no usable answer from ${server}: ${failure.message}`, hint };
    },
  };
}
