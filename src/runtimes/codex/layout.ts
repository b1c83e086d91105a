import { dirname } from "node:path";
import { stringify } from "smol-toml";
import type { RepositoryAgent, RepositoryCommand, RepositorySkill } from "../../domain/repository_set.ts";
import { PabloError } from "../../platform/errors.ts";
import { withRequestedContext } from "../shared/generated_files.ts";
import { compiledMarkdown, noticeFor, repositoryPolicyFile, skillFolder } from "../shared/repository_files.ts";
import type { Compiled, RepositoryFile, RepositoryLayout } from "../target.ts";
import { checkAgentKeys } from "./agent_keys.ts";
import { reportOn } from "./notes.ts";
import { explain, guardRules, limitsOf, shellHandling } from "./permissions.ts";
import { AGENTS_FOLDER, HOOKS_FILE, limitComment, PROJECT_HOOK } from "./project_hook.ts";

const SKILLS_FOLDER = ".codex/skills";
const SKILL_FOLDERS = [SKILLS_FOLDER, ".agents/skills"];

/** Another program's alias, display name or `provider/model`. */
const FOREIGN_MODEL = /^(sonnet|opus|haiku|inherit|auto|claude|gemini)|[\s/]/i;

export const layout: RepositoryLayout = {
  folders: { agent: [AGENTS_FOLDER], command: SKILL_FOLDERS, skill: SKILL_FOLDERS },
  agent: compileAgent,
  command: compileCommand,
  skill: compileSkill,
  support: (agents) => ({
    files: [],
    sharedLists: [{
      path: HOOKS_FILE,
      at: ["hooks", "PreToolUse"],
      entries: agents.some(({ rules }) => rules !== null) ? [{ hooks: [PROJECT_HOOK] }] : [],
    }],
  }),
  explain,
};

function compileAgent(agent: RepositoryAgent): Compiled {
  const { name, rules, model, steps } = agent;
  const isForeign = model !== null && FOREIGN_MODEL.test(model);
  const notes = [
    ...checkAgentKeys(agent),
    ...isForeign ? [`The model "${model}" is not one of Codex's, so it is left out. Set "model" under "codex".`] : [],
    ...steps === null ? [] : ['Codex has no step limit, so "steps" is left out.'],
  ];
  const file = agentFile(agent, isForeign ? null : model);
  if (rules === null) return { files: [file], enforcement: "enforced", notes };
  const needsPolicy = limitsOf(rules).some(({ handling }) => handling.startsWith("guard"));
  const policy = needsPolicy ? [repositoryPolicyFile("codex", { agent: name, rules: guardRules(rules) })] : [];
  const report = reportOn(rules);
  return { files: [file, ...policy], enforcement: report.enforcement, notes: [...report.notes, ...notes] };
}

function agentFile(agent: RepositoryAgent, model: string | null): RepositoryFile {
  const { name, description, prompt, rules, own } = agent;
  const usualPath = `${AGENTS_FOLDER}/${name}.toml`;
  const path = agent.file ?? usualPath;
  if (rules && path !== usualPath) {
    throw new PabloError(`${agent.originOfOwn("file")}: Codex's hook looks for this agent's limits in ${usualPath}`, {
      hint: 'Remove "file" from the block.',
    });
  }
  const fields = {
    name,
    description,
    ...model === null ? {} : { model },
    // Codex drops an agent whose instructions are blank.
    developer_instructions: prompt.trimEnd() || description,
    ...own,
    // The one limit that holds without the hook.
    ...rules && shellHandling(rules) === "refuse" ? { features: { shell_tool: false } } : {},
  };
  const comments = [noticeFor(agent), ...rules ? limitsOf(rules).map(limitComment) : []];
  return { path, content: `${comments.join("\n")}\n${stringify(fields).trimEnd()}\n` };
}

/** Codex has no commands in a project. The nearest thing is a skill that only the user can invoke, as `$name`. */
function compileCommand(command: RepositoryCommand): Compiled {
  const { name, description, own, prompt, argumentHint } = command;
  const usualPath = `${SKILLS_FOLDER}/${name}/SKILL.md`;
  const main = compiledMarkdown(command, usualPath, { description, ...own, name }, withRequestedContext(command));
  const hidden = {
    path: `${dirname(main.path)}/agents/openai.yaml`,
    content: `${noticeFor(command)}\npolicy:\n  allow_implicit_invocation: false\n`,
  };
  return asSkill(command, [main, hidden], [
    `It is a skill in Codex: type $${name}.`,
    /\$(ARGUMENTS|\d)/.test(prompt) && "Codex fills in no arguments: the model finds them in the message.",
    argumentHint !== null && 'Codex shows no "argument-hint", so it is left out.',
    command.context.length > 0 && 'Codex does not run "context": the prompt asks the model to.',
  ]);
}

function compileSkill(skill: RepositorySkill): Compiled {
  const { name, description, own } = skill;
  return asSkill(skill, skillFolder(skill, SKILLS_FOLDER, { name, description, ...own }), []);
}

function asSkill(
  { rules, model }: RepositoryCommand | RepositorySkill,
  files: RepositoryFile[],
  notes: (string | false)[],
): Compiled {
  return {
    files,
    enforcement: rules === null ? "enforced" : "not enforced",
    notes: [
      ...notes,
      rules !== null &&
      'Codex cannot hold a skill to "permissions": they grant nothing, and it can write if the session can.',
      model !== null && 'A Codex skill runs on the session\'s model, so "model" is left out.',
    ].filter((note) => note !== false),
  };
}
