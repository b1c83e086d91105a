import { loadAgentSet } from "../compiler/load_agent_set.ts";
import { listDeployedSkills, listSkills, type SkillCatalogue } from "../engine/skills.ts";
import type { Call } from "./command.ts";
import { namesDeployment } from "./names_deployment.ts";

export async function chosenSkills(call: Call): Promise<SkillCatalogue> {
  if (!namesDeployment(call)) return listSkills(call.host, (await loadAgentSet(call.host)).skills);
  return listDeployedSkills(call.host, await (await import("./run_plan.ts")).deploymentOf(call));
}
