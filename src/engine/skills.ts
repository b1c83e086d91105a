import { join } from "node:path";
import { parse } from "yaml";
import * as z from "zod";
import type { SkillDefinition } from "../domain/agent_set.ts";
import { summaryOf } from "../platform/errors.ts";
import { isDirectory, listFolder, pathExists } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { readOptionFile } from "./read_option_file.ts";
import type { RunPlan } from "./run_options.ts";
import { SetupError } from "./setup_error.ts";

export interface Skill extends SkillDefinition {
  /** "pablo", "user", or one that a deployment names. */
  root: string;
  /** Null for one of PABLO's own. */
  path: string | null;
}

export interface SkillCatalogue {
  skills: Skill[];
  broken: { root: string; name: string; error: SetupError }[];
}

/** Skills written for other agents carry further keys, which are ignored. */
const Frontmatter = z.object({ description: z.string().trim().min(1) });

/** PABLO's own skills, then each `~/.pablo/skills/<name>/SKILL.md`. A broken one spoils only itself. */
export function listSkills(host: Host, own: readonly SkillDefinition[]): SkillCatalogue {
  const catalogue: SkillCatalogue = {
    skills: own.map((skill) => ({ ...skill, root: "pablo", path: null })),
    broken: [],
  };
  return addRoot(host, catalogue, "user", join(host.paths.root, "skills"));
}

/** Only what the deployment's roots hold. */
export function listDeployedSkills(host: Host, { options, locate }: RunPlan): SkillCatalogue {
  const catalogue: SkillCatalogue = { skills: [], broken: [] };
  // In the order of their names, since the order in which they were written is no part of the fingerprint.
  for (const [root, location] of Object.entries(options.skills.roots).sort(([a], [b]) => a < b ? -1 : 1)) {
    const folder = locate(location);
    if (!isDirectory(folder)) {
      throw new SetupError("invalid_configuration", `Cannot use the skill root "${root}": "${folder}" is no folder`);
    }
    addRoot(host, catalogue, root, folder);
  }
  return catalogue;
}

function addRoot(host: Host, catalogue: SkillCatalogue, root: string, folder: string): SkillCatalogue {
  for (const { name } of listFolder(folder)) {
    const path = join(folder, name, "SKILL.md");
    try {
      if (pathExists(path)) catalogue.skills.push({ name, root, path, ...readSkill(host, path) });
    } catch (cause) {
      const message = `Cannot use the skill "${path}": ${summaryOf(cause)}`;
      const error = cause instanceof SetupError ? cause : new SetupError("invalid_configuration", message);
      catalogue.broken.push({ root, name, error });
    }
  }
  return catalogue;
}

/** Takes `name` or `root/name`. Where both roots have the name, the user's wins. */
export function findSkill({ skills, broken }: SkillCatalogue, wanted: string): Skill {
  const failure = broken.find(({ root, name }) => wanted === name || wanted === `${root}/${name}`);
  if (failure) throw failure.error;
  const skill = skills.findLast(({ root, name }) => wanted === name || wanted === `${root}/${name}`);
  if (skill) return skill;
  const names = skills.map(({ name }) => name).join(", ") || "none";
  throw new SetupError("invalid_arguments", `Cannot find the skill "${wanted}"`, `The skills are: ${names}`);
}

export function skillInstructions({ name, prompt }: Skill): string {
  return `Follow the skill "${name}":\n${prompt}`;
}

function readSkill(host: Host, path: string): Pick<Skill, "description" | "prompt"> {
  const [, header, body = ""] = /^\s*--- *\n(.*?)\n--- *(?:\n|$)(.*)/s.exec(readOptionFile(host, "the skill", path)) ??
    [];
  if (header === undefined) throw new Error('it does not start with frontmatter between "---" lines');
  const fields = Frontmatter.safeParse(parse(header, { logLevel: "error" })).data;
  if (!fields) throw new Error("its frontmatter has no description");
  if (!body.trim()) throw new Error("it has no text after the frontmatter");
  return { description: fields.description.replace(/\s+/g, " "), prompt: body.trim() };
}
