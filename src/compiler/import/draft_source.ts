import { dirname } from "node:path";
import type { SourceKind } from "../../domain/repository_set.ts";
import { PabloError } from "../../platform/errors.ts";
import { TARGET_NAMES, type TargetName } from "../../runtimes/registry.ts";
import { compileRules } from "../../runtimes/shared/guard_contract.ts";
import type { RepositoryFile } from "../../runtimes/target.ts";
import { compileSources } from "../repository/compile_sources.ts";
import { type ParsedSources, parseSources } from "../repository/parse_sources.ts";
import { SOURCES_FOLDER } from "../repository/top.ts";
import { formatSource } from "./format_source.ts";
import { type DefinitionGroup, otherFiles } from "./group_definitions.ts";

export interface Draft {
  /** The source comes last, after a skill's other files. */
  files: RepositoryFile[];
  /** What it compiles to. */
  outputs: string[];
  /** The targets that it leaves out, each with the reason. */
  leftOut: Map<TargetName, string>;
}

/** Why nothing may be written to a path, if so. */
export type Obstacle = (path: string) => string | null;

export function sourcePath(kind: SourceKind, name: string): string {
  return `${SOURCES_FOLDER}/${kind}s/${name}${kind === "skill" ? "/SKILL.md" : ".md"}`;
}

/** A source that is known to compile. Throws if it would not come back to the files that it is made from. */
export async function draftSource(group: DefinitionGroup, obstacleAt: Obstacle): Promise<Draft> {
  const { definitions } = group;
  const moved: TargetName[] = [];
  let parsed = await parseSources(sourceFiles(group, moved));
  for (const { target, file } of definitions) {
    if (!(await compileFor(parsed, target)).outputs.includes(file.path)) moved.push(target);
  }
  if (moved.length > 0) parsed = await parseSources(sourceFiles(group, moved));

  const outputs: string[] = [];
  const leftOut = new Map<TargetName, string>();
  const originals = new Set(definitions.flatMap(({ file, others }) => [file, ...others]).map(({ path }) => path));
  for (const target of TARGET_NAMES) {
    const compiled = await compileFor(parsed, target);
    const own = definitions.find((definition) => definition.target === target);
    const cause = compiled.failure ??
      compiled.outputs.filter((path) => !(own && originals.has(path))).map(obstacleAt).find(Boolean);
    if (own && (cause || !compiled.outputs.includes(own.file.path))) {
      throw new PabloError(`it would not compile back: ${cause ?? `${target} would get it at another path`}`);
    }
    if (cause) leftOut.set(target, cause);
    else outputs.push(...compiled.outputs);
  }
  const targets = leftOut.size > 0 ? TARGET_NAMES.filter((target) => !leftOut.has(target)) : undefined;
  return { files: sourceFiles(group, moved, targets), outputs, leftOut };
}

async function compileFor(parsed: ParsedSources, target: TargetName): Promise<{ outputs: string[]; failure?: string }> {
  const { files, problems } = await compileSources(parsed, { targets: [target] });
  const outputs = files.filter(({ source }) => source === parsed.sources[0]?.path).map(({ path }) => path);
  return { outputs, failure: problems[0]?.message };
}

function sourceFiles(
  { name, definitions }: DefinitionGroup,
  moved: TargetName[],
  targets?: TargetName[],
): RepositoryFile[] {
  const [first] = definitions;
  const blocks = TARGET_NAMES.flatMap((name) => definitions.filter(({ target }) => target === name))
    .map(({ target, own, file }) => {
      if ("file" in own) throw new PabloError('it has a key "file", which a source keeps for its own use');
      return [target, { ...moved.includes(target) && { file: file.path }, ...own }] as const;
    });
  const content = formatSource({
    "description": first.description,
    "argument-hint": first.argumentHint,
    "steps": first.steps,
    "targets": targets,
    "permissions": first.rules ? compileRules(first.rules) : undefined,
    ...Object.fromEntries(blocks.filter(([, block]) => Object.keys(block).length > 0)),
  }, first.body);
  const path = sourcePath(first.kind, name);
  return [...otherFiles(first).map((file) => ({ ...file, path: `${dirname(path)}/${file.path}` })), { path, content }];
}
