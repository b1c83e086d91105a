import type { AgentDefinition, CommandDefinition } from "../../domain/agent_set.ts";
import type { Emitter, GeneratedFile } from "../runtime.ts";
import { jsonFile, markdownFile, policyFiles, skillFile, withInjectedContext } from "../shared/generated_files.ts";
import { runtimeAgentName } from "../shared/guard_contract.ts";
import { LAUNCH_ENVIRONMENT, openCodeAgent, openCodeFlags } from "./definition.ts";
import { explainOpenCodeRule } from "./permissions.ts";
import { ownAgentsPlugin } from "./plugin.ts";

export const emitter: Emitter = {
  emit({ agents, commands, skills }): GeneratedFile[] {
    const guarded = [...agents.map(({ name }) => runtimeAgentName(name)), ...commands.map(({ name }) => name)];
    return [
      jsonFile("launch.json", Object.fromEntries(agents.map((one) => [runtimeAgentName(one.name), launch(one)]))),
      ...agents.map(agentFile),
      ...commands.flatMap(commandFiles),
      ...skills.map((skill) => skillFile("skill", skill)),
      { path: "plugins/pablo-guard.js", content: ownAgentsPlugin("pablo-guard", guarded) },
      ...policyFiles({ agents, commands }),
    ];
  },
  explain: explainOpenCodeRule,
};

function launch(agent: AgentDefinition): unknown {
  return { flags: openCodeFlags(agent), env: LAUNCH_ENVIRONMENT };
}

function agentFile(agent: AgentDefinition): GeneratedFile {
  const { prompt, ...frontmatter } = openCodeAgent(agent);
  return markdownFile(`agents/${runtimeAgentName(agent.name)}.md`, frontmatter, prompt);
}

/** A command has no rules of its own; it gets them from the agent that it names. */
function commandFiles(command: CommandDefinition): GeneratedFile[] {
  const { name, description } = command;
  const role = `You carry out the /${name} command. Follow its instructions, and do nothing else.`;
  const { prompt, ...agent } = openCodeAgent({ ...command, steps: null, prompt: role });
  return [
    markdownFile(`commands/${name}.md`, { description, agent: name }, withInjectedContext(command)),
    markdownFile(`agents/${name}.md`, { ...agent, hidden: true }, prompt),
  ];
}
