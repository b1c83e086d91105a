import { chosenSkills } from "../chosen_skills.ts";
import type { Call } from "../command.ts";
import { renderTable } from "../table.ts";

const COLUMNS = [{ title: "Skill" }, { title: "Root" }, { title: "Description", minWidth: 20 }];

export async function run(call: Call): Promise<void> {
  const { host, terminal, wantsJson } = call;
  const { skills, broken } = await chosenSkills(call);
  for (const { error } of broken) host.warn(error.message);
  if (wantsJson) return terminal.printJson({ skills: skills.map(({ prompt: _prompt, ...about }) => about) });
  const rows = skills.map(({ name, root, description }) => ({ cells: [name, root, description] }));
  terminal.print(renderTable(terminal, COLUMNS, rows));
}
