import { dirname, join } from "node:path";
import { pathExists, readJson } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import type { RuntimeInfo } from "../runtimes/runtime.ts";
import { generatedFolder } from "../runtimes/generated_folder.ts";
import {
  type CompiledPolicy,
  generatedPolicyPath,
  repositoryPolicyPath,
  RUN_POLICY_FILE,
} from "../runtimes/shared/guard_contract.ts";

/** The run's own policy; for an agent that the user picked by hand, the one generated with it. */
export function loadPolicy(host: Host, runtime: RuntimeInfo, agent: string): CompiledPolicy {
  const runDir = host.env.PABLO_RUN_DIR;
  const ofRun = runDir ? readPolicy(join(runDir, RUN_POLICY_FILE), "start the agent again") : null;
  // In a reopened session the user can switch to another of PABLO's agents.
  if (ofRun?.agent === agent) return ofRun;
  return readPolicy(
    join(generatedFolder(host, runtime), generatedPolicyPath(agent)),
    "run pablo system:generate-agents",
  );
}

/** From the hook's own folder upwards. The call's folder is not asked, since the agent can move that. */
export function loadRepositoryPolicy(host: Host, target: string, agent: string): CompiledPolicy {
  const path = repositoryPolicyPath(target, agent);
  const remedy = "run pablo compile";
  for (let top = host.cwd;; top = dirname(top)) {
    if (pathExists(join(top, path))) return { ...readPolicy(join(top, path), remedy), worktree: top };
    if (dirname(top) === top) throw new Error(`there is no "${path}" in or above "${host.cwd}"; ${remedy}`);
  }
}

function readPolicy(path: string, remedy: string): CompiledPolicy {
  const policy = readJson(path) as CompiledPolicy | null | undefined;
  if (policy && Array.isArray(policy.rules)) return policy;
  throw new Error(`"${path}" is missing or damaged; ${remedy}`);
}
