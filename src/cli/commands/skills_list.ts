import { loadAgentSet } from "../../compiler/load_agent_set.ts";
import { listSkills } from "../../engine/skills.ts";
import type { Call } from "../command.ts";
import { renderTable } from "../table.ts";

const COLUMNS = [{ title: "Skill" }, { title: "Root" }, { title: "Description", minWidth: 20 }];

export async function run({ host, terminal, wantsJson }: Call): Promise<void> {
  const { skills, broken } = listSkills(host, (await loadAgentSet(host)).skills);
  for (const { error } of broken) host.warn(error.message);
  if (wantsJson) return terminal.printJson({ skills: skills.map(({ prompt: _prompt, ...about }) => about) });
  const rows = skills.map(({ name, root, description }) => ({ cells: [name, root, description] }));
  terminal.print(renderTable(terminal, COLUMNS, rows));
}
