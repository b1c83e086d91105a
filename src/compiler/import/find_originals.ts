import { basename, dirname, join } from "node:path";
import type { SourceKind } from "../../domain/repository_set.ts";
import { realPath } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { TARGET_NAMES, type TargetName, TARGETS } from "../../runtimes/registry.ts";
import type { Importer, RepositoryFile, TargetInfo } from "../../runtimes/target.ts";
import { ignoredInSkills } from "../repository/ignored_files.ts";
import { problemsError, type SourceProblem } from "../repository/problem.ts";
import { readSources } from "../repository/read_sources.ts";
import { NO_SOURCE } from "../repository/sort_sources.ts";
import { misspeltSkill } from "./passed_over.ts";

/** A file that defines an agent, a command or a skill for one program. */
export interface Original {
  target: TargetName;
  importer: Importer;
  kind: SourceKind;
  stem: string;
  file: RepositoryFile;
  /** A skill's other files. */
  others: RepositoryFile[];
}

export interface FoundOriginals {
  originals: Original[];
  /** The programs that have any. */
  targets: TargetName[];
  problems: SourceProblem[];
  /** What git ignores in the skills' folders. */
  ignored: string[];
  /** The skills that it ignores whole. */
  personal: string[];
}

/** Each file once, however many programs or links lead to it. Of several programs, one in `wanted` gets it. */
export async function findOriginals(host: Host, top: string, wanted: readonly TargetName[]): Promise<FoundOriginals> {
  const places = (await Promise.all(TARGET_NAMES.map(async (target) => {
    const importer = await (TARGETS[target] as TargetInfo).loadImporter?.();
    return importer?.places.map((place) => ({ ...place, target, importer })) ?? [];
  }))).flat();
  const skillFolders = [...new Set(places.filter(({ kind }) => kind === "skill").map(({ folder }) => folder))];
  const { files, problems, ignored, isPartial } = readSources(
    top,
    [...new Set(places.map(({ folder }) => folder))],
    await ignoredInSkills(host, top, skillFolders),
  );
  if (isPartial) throw problemsError(problems.slice(-1));

  const seen = places.flatMap(({ folder, suffix, ...place }): Original[] => {
    const below = files.filter(({ path }) => path.startsWith(`${folder}/`));
    const stemOf = ({ path }: RepositoryFile): string => path.slice(folder.length + 1, -suffix.length);
    const mains = below.filter((file) => file.path.endsWith(suffix) && stemOf(file) !== "");
    if (place.kind !== "skill") {
      return mains.filter(({ path }) => !NO_SOURCE.test(basename(path)))
        .map((file) => ({ ...place, stem: stemOf(file), file, others: [] }));
    }
    const skills = mains.map((file) => ({ ...place, stem: stemOf(file), file, others: below.filter(besides(file)) }));
    // A SKILL.md inside another skill is one of that skill's files.
    const inner = new Set(skills.flatMap(({ others }) => others));
    return skills.filter(({ file }) => !inner.has(file));
  });

  const known = new Set(seen.flatMap(({ file, others }) => [file, ...others]));
  const misspelt = files.filter((file) =>
    !known.has(file) && /\/skill\.md$/i.test(file.path) && skillFolders.includes(dirname(dirname(file.path)))
  );
  const personal = ignored.filter((path) =>
    basename(path) === "SKILL.md" && skillFolders.includes(dirname(dirname(path)))
  );

  const byPath = [...Map.groupBy(seen, ({ file }) => file.path).values()];
  const sole = byPath.filter((all) => all.every(({ target }) => target === all[0]?.target)).flat();
  const preferred = wanted.length > 0 ? wanted : [...new Set(sole.map(({ target }) => target))];
  const owned = byPath.flatMap((all) => all.find(({ target }) => preferred.includes(target)) ?? all.slice(0, 1));
  const originals = [...Map.groupBy(owned, ({ file }) => realPath(join(top, file.path)))]
    .flatMap(([real, all]) => {
      const unlinkedFirst = [...all.filter(({ file }) => join(top, file.path) === real), ...all];
      return unlinkedFirst.find(({ target }) => wanted.includes(target)) ?? unlinkedFirst.slice(0, 1);
    });
  return {
    // A skill is imported whole or not at all.
    originals: originals.filter(({ kind, file }) =>
      kind !== "skill" || !problems.map(({ file: path }) => ({ path })).some(besides(file))
    ),
    targets: TARGET_NAMES.filter((name) => owned.some(({ target }) => target === name)),
    problems: [...problems, ...misspelt.map(({ path }) => misspeltSkill(path))],
    ignored,
    personal,
  };
}

/** Picks out the files that a skill has besides its SKILL.md. */
function besides(main: RepositoryFile): (file: { path: string }) => boolean {
  const folder = `${dirname(main.path)}/`;
  return ({ path }) => path !== main.path && path.startsWith(folder);
}
