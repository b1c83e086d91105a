import { join } from "node:path";
import { parse as parseJsonWithComments } from "jsonc-parser";
import * as z from "zod";
import { withBudgetNotice, withRepositoryInstructions } from "../../domain/agent_prompt.ts";
import { writeFileAtomically, writeJsonAtomically } from "../../platform/atomic_file.ts";
import type { Host } from "../../platform/host.ts";
import type { Environment } from "../../platform/paths.ts";
import type { SessionRequest } from "../runtime.ts";
import { runtimeAgentName } from "../shared/guard_contract.ts";
import { armGuard } from "../shared/run_guard.ts";
import { LAUNCH_ENVIRONMENT, openCodeAgent } from "./definition.ts";
import { ownAgentsPlugin } from "./plugin.ts";

const InlineConfig = z.looseObject({
  agent: z.record(z.string(), z.unknown()).optional(),
  plugin: z.array(z.unknown()).optional(),
}).catch({});

/** The request's agent and the guard, passed inline so that a launch needs no install. */
export function guardedEnvironment(host: Host, request: SessionRequest): Environment {
  const name = runtimeAgentName(request.agent.name);
  const agent = openCodeAgent(withRepositoryInstructions(withBudgetNotice(request.agent), request.worktree));
  const plugin = join(request.runDir, "plugin");
  writeFileAtomically(join(plugin, "index.js"), ownAgentsPlugin("pablo-run-guard", [name]));
  writeJsonAtomically(join(plugin, "package.json"), { name: "pablo-run-guard", type: "module", main: "index.js" });

  const users = usersInlineConfig(host);
  const config = JSON.stringify({
    ...users,
    // Should OpenCode 1 ever fall back to its default agent, that is this one too.
    default_agent: name,
    agent: { ...users.agent, [name]: { ...agent, disable: false, prompt: "@PROMPT@" } },
    plugin: [...users.plugin ?? [], plugin],
  });
  // OpenCode would replace {file:…} and {env:…} in the text, and part of the prompt comes from the branch.
  const prompt = JSON.stringify(agent.prompt).replace(/\{(?=env:|file:)/g, "\\u007b");
  return {
    ...LAUNCH_ENVIRONMENT,
    ...armGuard(host, request),
    OPENCODE_CONFIG_CONTENT: config.replace('"@PROMPT@"', () => prompt),
  };
}

/** For the interface of OpenCode 2, which has no flag for the model. */
export function modelEnvironment(host: Host, model: string): Environment {
  return { OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...usersInlineConfig(host), model }) };
}

/** The user may set up a provider through the same variable. */
function usersInlineConfig(host: Host): z.infer<typeof InlineConfig> {
  return InlineConfig.parse(parseJsonWithComments(host.env.OPENCODE_CONFIG_CONTENT ?? "{}"));
}
