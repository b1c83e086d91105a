import { generateFrom, runtimeFolder } from "../../compiler/generate.ts";
import { loadAgentSet } from "../../compiler/load_agent_set.ts";
import { type Config, sectionsInUse } from "../../config/config.ts";
import { type AgentName, isAnalyst, YOLO_COMMIT } from "../../domain/agent_name.ts";
import type { AgentSet } from "../../domain/agent_set.ts";
import { commitOf, pushRemoteOf } from "../../git/refs.ts";
import { PabloError } from "../../platform/errors.ts";
import { pathExists } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { withAllowedCommands } from "../../policy/rule.ts";
import type { Run } from "../../runs/run.ts";
import { runFolder } from "../../runs/run_store.ts";
import type { SessionRequest } from "../../runtimes/runtime.ts";
import type { ProjectContext } from "../project_context.ts";
import { withSandbox } from "./run_sandbox.ts";

/** All that a runtime needs to start or reopen a run. It brings the generated files up to date. */
export async function sessionRequest(
  context: ProjectContext,
  run: Run & { agent: AgentName },
  prompt: string,
): Promise<SessionRequest> {
  const { host, config, project, repoPath } = context;
  if (!pathExists(run.worktree)) throw new PabloError(`The worktree "${run.worktree}" is missing`);
  const { set, folder } = await ensureGenerated(host, config);
  const agent = set.agents.find(({ name }) => name === run.agent);
  if (!agent) throw new PabloError(`There is no template for ${run.agent}`);
  const { primary_branch: primary, primary_remote: remote } = project.repo;
  const remotePrimary = `refs/remotes/${remote}/${primary}`;
  const widened = { ...agent, rules: withAllowedCommands(agent.rules, project.agents.allow_commands[run.agent]) };
  return {
    ...run.agent === YOLO_COMMIT ? { agent: widened } : await withSandbox(context, run, widened),
    model: run.model,
    prompt,
    worktree: run.worktree,
    primaryRef: await commitOf(host, repoPath, remotePrimary) ? remotePrimary : `refs/heads/${primary}`,
    // PABLO pushes for a writer, once its result has passed the checks.
    push: !isAnalyst(run.agent) ? null : { remote: await pushRemoteOf(host, repoPath, run.branch), branch: run.branch },
    runDir: runFolder(host, run.run_id),
    generatedDir: folder,
  };
}

/** For every launch: the agent set, and the configured runtime's folder, regenerated if it was out of date. */
export async function ensureGenerated(host: Host, config: Config): Promise<{ set: AgentSet; folder: string }> {
  const runtime = config.setting("agent_runtime");
  const set = await loadAgentSet(host, sectionsInUse(config));
  await generateFrom(host, set, { runtimes: [runtime] });
  return { set, folder: runtimeFolder(host, runtime) };
}
