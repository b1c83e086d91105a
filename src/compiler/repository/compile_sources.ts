import type { RepositoryAgent, RepositoryCommand, SourceKind } from "../../domain/repository_set.ts";
import { type TargetName, TARGETS } from "../../runtimes/registry.ts";
import type { EnforcementLevel, RepositoryFile, SharedList } from "../../runtimes/target.ts";
import { forTarget, notesOnLeftOut, targetsOf } from "./for_target.ts";
import type { ParsedSource, ParsedSources } from "./parse_sources.ts";
import { problemsOf, type SourceProblem } from "./problem.ts";
import type { CompileSettings } from "./settings.ts";
import { SETTINGS_FILE } from "./top.ts";

export interface OutputFile extends RepositoryFile {
  target: TargetName;
  /** The source that it comes from, or `compile.yaml` for a file that serves them all. */
  source: string;
}

/** How one agent, command or skill fares on one target. */
export interface TargetResult {
  kind: SourceKind;
  name: string;
  source: string;
  target: TargetName;
  /** Whether it has `permissions`. */
  limited: boolean;
  enforcement: EnforcementLevel;
  notes: string[];
}

export interface Compilation {
  files: OutputFile[];
  sharedLists: SharedList[];
  results: TargetResult[];
  /** The rest is incomplete unless this is empty. */
  problems: SourceProblem[];
  warnings: string[];
}

export async function compileSources(parsed: ParsedSources, settings: CompileSettings): Promise<Compilation> {
  const { sources } = parsed;
  const all: Compilation = {
    files: [],
    sharedLists: [],
    results: [],
    problems: [...parsed.problems],
    warnings: [...parsed.warnings],
  };
  const layouts = await Promise.all(
    settings.targets.map(async (target) => [target, await TARGETS[target].loadLayout()] as const),
  );
  for (const [target, layout] of layouts) {
    const agents: RepositoryAgent[] = [];
    const commands: RepositoryCommand[] = [];
    const add = (files: readonly RepositoryFile[], source: string): void => {
      for (const file of files) all.files.push({ ...file, target, source });
    };
    for (const source of sources.filter((source) => targetsOf(source, settings).includes(target))) {
      const { kind, name, path } = source;
      try {
        const definition = forTarget(source, target, layout, settings);
        const { files, enforcement, notes } = layout[kind](definition);
        add(files, path);
        const allNotes = [...notes, ...notesOnLeftOut(source, definition)];
        all.results.push({
          kind,
          name,
          source: path,
          target,
          limited: source.rules !== null,
          enforcement,
          notes: allNotes,
        });
        if (kind !== "skill") (kind === "agent" ? agents : commands).push(definition);
      } catch (error) {
        all.problems.push(...problemsOf(error, path).map((problem) => onTarget(problem, source, target, settings)));
      }
    }
    try {
      const support = layout.support?.(agents, commands);
      add(support?.files ?? [], SETTINGS_FILE);
      all.sharedLists.push(...support?.sharedLists ?? []);
    } catch (error) {
      all.problems.push(...problemsOf(error, SETTINGS_FILE));
    }
  }
  for (const source of sources) {
    if (settings.targets.length === 0 || targetsOf(source, settings).length > 0) continue;
    all.warnings.push(`"${source.path}" is not compiled: none of its targets is in ${SETTINGS_FILE}`);
  }
  all.problems.push(...collisions(all.files, ({ path }) => path));
  return all;
}

/** Outputs that differ and would be written to one place. */
export function collisions(files: readonly OutputFile[], placeOf: (file: OutputFile) => string): SourceProblem[] {
  return [...Map.groupBy(files, placeOf).values()].flatMap(([first, ...others]) =>
    others.filter((other) => first && !sameContent(first.content, other.content)).map(({ path, source, target }) => {
      const isLinked = path !== first?.path;
      return {
        file: source,
        line: 1,
        message:
          `${target} needs "${path}", which ${
            isLinked ? `a link makes the same file as "${first?.path}", ` : "is also "
          }` +
          `written for ${first?.source} on ${first?.target}`,
        hint: isLinked
          ? "Remove the link: each program needs its own version."
          : 'Rename one of them, or leave the target out with "targets".',
      };
    })
  );
}

export function sameContent(a: string | Uint8Array, b: string | Uint8Array): boolean {
  if (typeof a === "string" || typeof b === "string") return a === b;
  return a.length === b.length && a.every((byte, index) => byte === b[index]);
}

function onTarget(
  problem: SourceProblem,
  source: ParsedSource,
  target: TargetName,
  settings: CompileSettings,
): SourceProblem {
  const others = targetsOf(source, settings).filter((other) => other !== target);
  const leaveOut = others.length > 0
    ? `To leave ${target} out, put "targets: [${others.join(", ")}]" in ${source.path}.`
    : "";
  const hint = [problem.hint, leaveOut].filter(Boolean).join(" ") || undefined;
  return { ...problem, message: `${problem.message} (${source.kind} "${source.name}" on ${target})`, hint };
}
