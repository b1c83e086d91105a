import { basename, dirname } from "node:path";
import type * as z from "zod";
import type { AgentDefinition, AgentSet, CommandDefinition, SkillDefinition } from "../domain/agent_set.ts";
import type { ForgeName } from "../domain/forge_name.ts";
import type { TrackerName } from "../domain/tracker_name.ts";
import type { Rule } from "../policy/rule.ts";
import { splitFrontmatter } from "./frontmatter.ts";
import { AGENT_FRONTMATTER, COMMAND_FRONTMATTER, SKILL_FRONTMATTER } from "./frontmatter_schemas.ts";
import { type Header, type HeaderParser, headerParser } from "./parse_header.ts";
import { type Engine, type RenderInput, renderTemplate } from "./render_template.ts";
import { TEMPLATE_SUFFIX, templateError, type TemplateFile } from "./template_file.ts";

/** What every runtime accepts as a name, with room for the `pablo-` prefix. */
const NAME = /^(?=.{1,58}$)[a-z0-9]+(-[a-z0-9]+)*$/;

interface Input extends RenderInput {
  parseHeader: HeaderParser;
}

/** Compiles templates into the runtime-neutral model. Of two files with one name, the later is used. */
export function compileAgentSet(
  files: readonly TemplateFile[],
  trackers: readonly TrackerName[],
  engine: Engine,
  forges?: readonly ForgeName[],
): AgentSet {
  const templates = new Map(files.map((file) => [file.name, file]));
  const input = { templates, trackers, forges, engine, parseHeader: headerParser(({ name }) => name) };
  const inFolder = (folder: string): TemplateFile[] =>
    [...input.templates.values()].filter(({ name }) => dirname(name) === folder)
      .sort((a, b) => (a.name < b.name ? -1 : 1));
  const [agents, commands, skills] = [inFolder("agents"), inFolder("commands"), inFolder("skills")];
  refuseSharedNames([...agents, ...commands, ...skills]);
  return {
    agents: agents.map((file) => compileAgent(file, input)),
    commands: commands.map((file) => compileCommand(file, input)),
    skills: skills.map((file) => compileSkill(file, input)),
  };
}

function compileAgent(file: TemplateFile, input: Input): AgentDefinition {
  const template = parse(file, input, AGENT_FRONTMATTER);
  const { description, steps } = template.fields;
  return { name: nameOf(file), description, prompt: template.body, steps, rules: template.rules };
}

function compileCommand(file: TemplateFile, input: Input): CommandDefinition {
  const template = parse(file, input, COMMAND_FRONTMATTER);
  const { description, context, "argument-hint": argumentHint } = template.fields;
  return { name: nameOf(file), description, prompt: template.body, argumentHint, context, rules: template.rules };
}

function compileSkill(file: TemplateFile, input: Input): SkillDefinition {
  const { fields, body } = parse(file, input, SKILL_FRONTMATTER);
  return { name: nameOf(file), description: fields.description, prompt: body };
}

function parse<Fields extends { description: string; permissions?: Rule[] }>(
  file: TemplateFile,
  input: Input,
  schema: z.ZodType<Fields>,
): Header<Fields> & { body: string } {
  const { header, body, closingLine } = splitFrontmatter(file, renderTemplate(file, input));
  const parsed = input.parseHeader(file, header, schema);
  if (!body) throw templateError({ file, line: closingLine }, "there is no prompt after the frontmatter");
  return { ...parsed, body };
}

function isAgent(file: TemplateFile): boolean {
  return dirname(file.name) === "agents";
}

function nameOf(file: TemplateFile): string {
  const name = basename(file.name, TEMPLATE_SUFFIX);
  if (!NAME.test(name)) {
    const hint = "Name the file with up to 58 lower-case letters, digits and single hyphens.";
    throw templateError({ file, line: 1 }, `"${name}" cannot be used as a name`, hint);
  }
  if (isAgent(file) && name.startsWith("pablo-")) {
    throw templateError({ file, line: 1 }, 'PABLO adds "pablo-" to an agent\'s name', "Drop it from the file's name.");
  }
  return name;
}

/** Some runtimes store a command as a skill, or give it an agent of its own, so all three share one set of names. */
function refuseSharedNames(files: readonly TemplateFile[]): void {
  const owners = new Map<string, TemplateFile>();
  for (const file of files) {
    const name = isAgent(file) ? `pablo-${nameOf(file)}` : nameOf(file);
    const owner = owners.get(name);
    if (owner) throw templateError({ file, line: 1 }, `the name "${name}" is also taken by ${owner.location}`);
    owners.set(name, file);
  }
}
