import { findSkill } from "../../engine/skills.ts";
import { printable } from "../../platform/printable.ts";
import { chosenSkills } from "../chosen_skills.ts";
import type { Call } from "../command.ts";

export async function run(call: Call): Promise<void> {
  const { terminal } = call;
  const skill = findSkill(await chosenSkills(call), call.required("name"));
  if (call.wantsJson) return terminal.printJson(skill);
  terminal.print(terminal.paint("bold", printable(`${skill.root}/${skill.name}`)));
  terminal.print(printable(`${skill.description}\n\n${skill.prompt}`));
}
