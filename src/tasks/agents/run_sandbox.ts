import { join } from "node:path";
import { backendNamed } from "../../backends/registry.ts";
import type { Project } from "../../config/project.ts";
import { isWriter } from "../../domain/agent_name.ts";
import type { AgentDefinition } from "../../domain/agent_set.ts";
import { writeFileAtomically } from "../../platform/atomic_file.ts";
import { removePath } from "../../platform/files.ts";
import type { Environment } from "../../platform/paths.ts";
import { callbackExecutable } from "../../platform/self.ts";
import { shellQuote } from "../../platform/shell_quote.ts";
import { withSandboxCommand } from "../../policy/sandbox_rule.ts";
import type { Run } from "../../runs/run.ts";
import { runFolder } from "../../runs/run_store.ts";
import { type NoSandbox, openSandbox, type SandboxSettings, unlessRequired } from "../../sandbox/open_sandbox.ts";
import { sandboxPrompt } from "../../sandbox/prompt.ts";
import { layersFolder, saveSpec, specFile } from "../../sandbox/spec.ts";
import type { ProjectContext } from "../project_context.ts";

export function sandboxSettings({ agents, sandbox }: Project): SandboxSettings {
  return { choice: agents.sandbox, ...sandbox };
}

export function serverWithoutSandbox(backend: string, { choice }: SandboxSettings): NoSandbox | null {
  if (!backendNamed(backend).loadServer || choice === "off") return null;
  return {
    why: `${backend} runs agents in its own server, where a command cannot be traced to its run`,
    remedy: "Choose another agent_backend, or set agents.sandbox to off.",
  };
}

/** The agent with the sandbox's rule and instructions, and the variables that lead its shell to `pablo sandbox`. */
export async function withSandbox(
  { host, project }: ProjectContext,
  run: Run,
  agent: AgentDefinition,
): Promise<{ agent: AgentDefinition; sandboxEnv?: Environment; noSandbox?: NoSandbox }> {
  const runDir = runFolder(host, run.run_id);
  const settings = sandboxSettings(project);
  // A reopened run may still have the file of a sandbox with other settings.
  removePath(specFile(runDir));
  const denials = agent.rules.filter(({ action, effect }) => action === "read" && effect === "deny");
  const inServer = serverWithoutSandbox(run.backend, settings);
  const found = inServer ? unlessRequired(settings, inServer) : await openSandbox(host, settings, {
    mode: isWriter(run.agent) ? "writer" : "analyst",
    worktree: run.worktree,
    folder: layersFolder(runDir),
    unreadable: denials.map(({ resource }) => resource).filter((resource) => resource !== "*"),
  });
  if ("why" in found) return { agent, noSandbox: found };

  saveSpec(runDir, found);
  // PABLO need not be on the user's PATH, or may be there in another version.
  const bin = join(runDir, "bin");
  const script = `#!/bin/sh\nexec ${shellQuote(callbackExecutable(host))} "$@"\n`;
  writeFileAtomically(join(bin, "pablo"), script, { mode: 0o755 });
  return {
    agent: { ...agent, rules: withSandboxCommand(agent.rules), prompt: `${agent.prompt}\n\n${sandboxPrompt(found)}` },
    sandboxEnv: { PABLO_RUN_DIR: runDir, PATH: [bin, host.env.PATH].filter(Boolean).join(":") },
  };
}
