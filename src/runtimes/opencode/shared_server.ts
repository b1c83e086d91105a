// Sessions in an OpenCode server that PABLO did not start. No variable or flag reaches it: only what is installed holds.
import { join } from "node:path";
import * as z from "zod";
import { PabloError } from "../../platform/errors.ts";
import { readJson, readText } from "../../platform/files.ts";
import { createHost, type Host } from "../../platform/host.ts";
import { homeFolder } from "../../platform/paths.ts";
import { findProgram } from "../../platform/program.ts";
import { generatedFolder } from "../generated_folder.ts";
import type { SessionRequest } from "../runtime.ts";
import { refuseBranchFiles } from "../shared/branch_files.ts";
import { compileRules, generatedPolicyPath, runtimeAgentName } from "../shared/guard_contract.ts";
import { OPENCODE } from "./about.ts";
import { PROJECT_PATHS } from "./definition.ts";
import { INSTALLATION } from "./installation.ts";

/** Throws unless such a server would run the request's agent, under the same guard as a launch of PABLO's own. */
export async function checkInstalledAgent(host: Host, request: SessionRequest): Promise<void> {
  const agent = runtimeAgentName(request.agent.name);
  // OpenCode 1 runs its writing agent in place of one that it does not know.
  for (const file of [`agents/${agent}.md`, "plugins/pablo-guard.js"]) {
    const installed = join(INSTALLATION.configFolder(host), file);
    const text = readText(installed);
    if (text === null || text !== readText(join(request.generatedDir, file))) {
      throw new PabloError(`"${installed}" is ${text === null ? "missing" : "out of date"}; run pablo system:install`);
    }
  }
  const home = homeFolder(host.env);
  const guard = join(home, ".local/bin/pablo");
  if (!findProgram(host, guard)) throw new PabloError(`The guard "${guard}" is missing; run pablo system:install`);

  const policy = join(
    generatedFolder(createHost({ ...host, env: { HOME: home } }), OPENCODE),
    generatedPolicyPath(agent),
  );
  const installedRules = z.object({ rules: z.unknown() }).safeParse(readJson(policy)).data?.rules;
  if (JSON.stringify(installedRules) !== JSON.stringify(compileRules(request.agent.rules))) {
    throw new PabloError(
      `The server's guard would read "${policy}", which does not hold this run's rules ` +
        "(agents.allow_commands adds to them, or PABLO's folder was moved)",
    );
  }
  await refuseBranchFiles(host, request, { runtime: "a shared OpenCode server", paths: PROJECT_PATHS });
}
