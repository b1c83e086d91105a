import { dirname, join } from "node:path";
import { messageOf, PabloError } from "../../platform/errors.ts";
import { pathExists, realPath } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { TARGET_NAMES, type TargetName } from "../../runtimes/registry.ts";
import type { RepositoryFile } from "../../runtimes/target.ts";
import { compileSources } from "../repository/compile_sources.ts";
import { outputFinder } from "../repository/find_output.ts";
import { ignoredInSkills, ignoredNote, ofSharedSkills } from "../repository/ignored_files.ts";
import { checkoutDigest, readManifest } from "../repository/manifest.ts";
import { type ParsedSources, parseSources } from "../repository/parse_sources.ts";
import { inOrder, problemsOf, type SourceProblem } from "../repository/problem.ts";
import { READ, readSources } from "../repository/read_sources.ts";
import { isInRepository, SOURCES_FOLDER } from "../repository/top.ts";
import { draftSource, type Obstacle, sourcePath } from "./draft_source.ts";
import { findOriginals } from "./find_originals.ts";
import { type DefinitionGroup, differenceBetween, groupByName } from "./group_definitions.ts";
import { definedInSettings } from "./passed_over.ts";
import { type ImportedDefinition, readOriginal } from "./read_original.ts";

export interface NewSource {
  path: string;
  /** The files that it is made from, without a skill's other files. */
  from: string[];
  notes: string[];
}

export interface ImportPlan {
  targets: readonly TargetName[];
  sources: NewSource[];
  /** All that is to be written. None of it exists yet. */
  files: RepositoryFile[];
  /** The files that the compiler may replace from now on. */
  originals: string[];
  /** How many files PABLO had generated or imported before. */
  skipped: number;
  leftAlone: SourceProblem[];
}

/** Works out an import, and changes nothing. With no `wanted` targets, it takes those that it finds files for. */
export async function planImport(host: Host, top: string, wanted: readonly TargetName[]): Promise<ImportPlan> {
  const found = await findOriginals(host, top, wanted);
  for (const path of found.personal) {
    host.warn(`"${path}" is not imported: git ignores it. To share it, git add -f it first`);
  }
  for (const sentence of definedInSettings(top)) host.warn(sentence);
  const targets = wanted.length > 0 ? wanted : found.targets;
  const plan: ImportPlan = { targets, sources: [], files: [], originals: [], skipped: 0, leftAlone: found.problems };
  const definitions = found.originals.flatMap((original) => {
    try {
      const definition = readOriginal(original);
      if (!definition) plan.skipped++;
      return definition ?? [];
    } catch (error) {
      plan.leftAlone.push(...problemsOf(error, original.file.path));
      return [];
    }
  });

  const imported = readManifest(top)?.imported ?? {};
  const isImported = async ({ file }: ImportedDefinition): Promise<boolean> =>
    imported[file.path] === await checkoutDigest(file.content);
  const unshared = ofSharedSkills(await ignoredInSkills(host, top, [`${SOURCES_FOLDER}/skills`]));
  const existing = await parseSources(readSources(top, READ, unshared).files);
  const { obstacleAt, claim } = await outputPlaces(top, existing);
  // Some programs take a command as a skill. Where both have one name, the skill comes first and keeps it.
  const isSkill = ({ definitions: [{ kind }] }: DefinitionGroup): number => Number(kind === "skill");
  for (const group of groupByName(definitions).sort((a, b) => isSkill(b) - isSkill(a))) {
    const { name, definitions } = group;
    const [{ kind }] = definitions;
    const path = existing.sources.find((source) => source.kind === kind && source.name === name)?.path ??
      sourcePath(kind, name);
    const from = definitions.map(({ file }) => file.path).sort();
    try {
      if (pathExists(join(top, path))) {
        if (!(await Promise.all(definitions.map(isImported))).every(Boolean)) throw sourceInTheWay(path);
        plan.skipped += definitions.length;
        continue;
      }
      requireAlike(group);
      const { files, outputs, leftOut } = await draftSource(group, obstacleAt);
      for (const file of files) requireFree(top, file.path);
      for (const output of outputs) claim(output, path);
      const notes = [...leftOut].map(([target, cause]) => `Its "targets" leave ${target} out: ${cause}.`);
      const ignored = found.ignored.filter((file) => from.some((main) => file.startsWith(`${dirname(main)}/`)));
      if (ignored.length > 0) notes.push(`${ignoredNote(ignored)}.`);
      plan.sources.push({ path, from, notes: [...new Set(definitions.flatMap(({ notes }) => notes)), ...notes] });
      plan.files.push(...files);
      plan.originals.push(...from, ...definitions.flatMap(({ others }) => others.map(({ path }) => path)));
    } catch (error) {
      plan.leftAlone.push(...from.flatMap((file) => problemsOf(error, file)));
    }
  }
  plan.sources.sort((a, b) => (a.path < b.path ? -1 : 1));
  return { ...plan, leftAlone: inOrder(plan.leftAlone) };
}

function requireAlike({ name, definitions }: DefinitionGroup): void {
  for (const [index, a] of definitions.entries()) {
    for (const b of definitions.slice(index + 1)) {
      const difference = differenceBetween(a, b);
      if (!difference) continue;
      throw new PabloError(`"${b.file.path}" and "${a.file.path}" both define the ${a.kind} "${name}", ${difference}`, {
        hint: "Rename or remove one of them, and import again.",
      });
    }
  }
}

function requireFree(top: string, path: string): void {
  if (pathExists(join(top, path))) throw sourceInTheWay(path);
  if (isInRepository(realPath(join(top, path)), top)) return;
  throw new PabloError(`a link leads "${path}" out of the repository`, { hint: "Remove the link." });
}

function sourceInTheWay(path: string): PabloError {
  return new PabloError(`"${path}" exists already`, { hint: "Rename or remove one of the two, and import again." });
}

/** Keeps track of where the next compile may write: nowhere that holds a file, or that another source needs. */
async function outputPlaces(
  top: string,
  existing: ParsedSources,
): Promise<{ obstacleAt: Obstacle; claim(path: string, source: string): void }> {
  const find = outputFinder(top);
  const claims = new Map<string, string>();
  const claim = (path: string, source: string): void => void claims.set(path, source);
  for (const { path, source } of (await compileSources(existing, { targets: TARGET_NAMES })).files) claim(path, source);
  const compiled = readManifest(top)?.files ?? {};
  const obstacleAt: Obstacle = (path) => {
    if (claims.has(path)) return `${claims.get(path)} needs "${path}"`;
    try {
      const { real, content } = find(path);
      if (content === null || path in compiled) return null;
      return real === join(top, path) ? `"${path}" is another file` : `a link provides "${path}" already`;
    } catch (error) {
      return `"${path}" cannot be written, as ${messageOf(error)}`;
    }
  };
  return { obstacleAt, claim };
}
