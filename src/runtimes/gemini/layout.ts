import type { ForTarget, RepositorySkill, SourceKind } from "../../domain/repository_set.ts";
import { skillFolder } from "../shared/repository_files.ts";
import type { Compiled, RepositoryFile, RepositoryLayout } from "../target.ts";
import { agentFile, AGENTS_FOLDER } from "./agent_file.ts";
import { commandFile, COMMANDS_FOLDER } from "./command_file.ts";
import { unloadable } from "./read_block.ts";
import { explainGeminiRule } from "./tools.ts";

const SKILLS_FOLDER = ".gemini/skills";

export const layout: RepositoryLayout = {
  folders: { agent: [AGENTS_FOLDER], command: [COMMANDS_FOLDER], skill: [SKILLS_FOLDER, ".agents/skills"] },
  agent: agentFile,
  command(command) {
    const { file, notes } = commandFile(command);
    return inMainSession("command", command, [file], notes);
  },
  skill: (skill) => inMainSession("skill", skill, skillFiles(skill), []),
  explain: explainGeminiRule,
};

function skillFiles(skill: RepositorySkill): RepositoryFile[] {
  const { name, description, own, file } = skill;
  if (file && !/^[^/]+\/skills\/[^/]+\/SKILL\.md$/.test(file)) {
    throw unloadable(skill, "file", "it reads only skills/<name>/SKILL.md");
  }
  return skillFolder(skill, SKILLS_FOLDER, { name, description, ...own });
}

/** A command or a skill only adds text to the user's session, whose model and tools it cannot set. */
function inMainSession(
  kind: SourceKind,
  { rules, model }: ForTarget,
  files: RepositoryFile[],
  notes: string[],
): Compiled {
  const leftOut = [
    rules && `its permissions do not hold: Gemini CLI runs a ${kind} with the session's own tools, and it can write`,
    model && `model "${model}" is left out, since a ${kind} runs on the session's model`,
  ].filter((note) => typeof note === "string");
  return { files, enforcement: rules ? "not enforced" : "enforced", notes: [...leftOut, ...notes] };
}
