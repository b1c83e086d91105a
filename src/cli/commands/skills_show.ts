import { loadAgentSet } from "../../compiler/load_agent_set.ts";
import { findSkill, listSkills } from "../../engine/skills.ts";
import { printable } from "../../platform/printable.ts";
import type { Call } from "../command.ts";

export async function run(call: Call): Promise<void> {
  const { host, terminal } = call;
  const skill = findSkill(listSkills(host, (await loadAgentSet(host)).skills), call.required("name"));
  if (call.wantsJson) return terminal.printJson(skill);
  terminal.print(terminal.paint("bold", printable(`${skill.root}/${skill.name}`)));
  terminal.print(printable(`${skill.description}\n\n${skill.prompt}`));
}
