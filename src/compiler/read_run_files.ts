import { isAnalyst } from "../domain/agent_name.ts";
import type { AgentSet } from "../domain/agent_set.ts";
import type { OutputSchema } from "../engine/output_schema.ts";
import { readOptionFile } from "../engine/read_option_file.ts";
import type { RunPlan } from "../engine/run_options.ts";
import type { Host } from "../platform/host.ts";
import type { Rule } from "../policy/rule.ts";
import { loadAgentSet } from "./load_agent_set.ts";

export interface RunFiles {
  /** The user's policy, or else the analysts'. */
  profile: Rule[];
  /** The instructions of each active skill. */
  skills: string[];
  outputSchema?: OutputSchema;
}

/** Reads what a run's options name, for the run itself and for `doctor`. */
export async function readRunFiles(host: Host, plan: RunPlan): Promise<RunFiles> {
  const agentSet = await loadAgentSet(host);
  return {
    profile: await readProfile(host, plan, agentSet),
    skills: await readSkills(host, plan, agentSet),
    outputSchema: await readOutputSchema(host, plan),
  };
}

async function readProfile(host: Host, { options, locate }: RunPlan, { agents }: AgentSet): Promise<Rule[]> {
  if (!options.run.policy) return agents.find(({ name }) => isAnalyst(name))?.rules ?? [];
  const path = locate(options.run.policy);
  const { parseProfile } = await import("./parse_profile.ts");
  return parseProfile(path, readOptionFile(host, "the policy", path));
}

async function readSkills(host: Host, plan: RunPlan, { skills }: AgentSet): Promise<string[]> {
  const { activate } = plan.options.skills;
  if (activate.length === 0) return [];
  const { findSkill, listDeployedSkills, listSkills, skillInstructions } = await import("../engine/skills.ts");
  const catalogue = plan.isDeployed ? listDeployedSkills(host, plan) : listSkills(host, skills);
  return [...new Set(activate.map((name) => findSkill(catalogue, name)))].map(skillInstructions);
}

async function readOutputSchema(host: Host, { options, locate }: RunPlan): Promise<OutputSchema | undefined> {
  const { schema } = options.output;
  if (schema === undefined) return undefined;
  const { compileOutputSchema, loadOutputSchema } = await import("../engine/output_schema.ts");
  if (typeof schema === "string") return compileOutputSchema(schema, "options.output.schema");
  return loadOutputSchema(host, locate(schema));
}
