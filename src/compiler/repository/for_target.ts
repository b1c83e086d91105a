import type { ForTarget, RepositoryAgent, RepositoryCommand, RepositorySkill } from "../../domain/repository_set.ts";
import { PabloError } from "../../platform/errors.ts";
import { TARGET_NAMES, type TargetName } from "../../runtimes/registry.ts";
import type { RepositoryLayout } from "../../runtimes/target.ts";
import { staysInside } from "../manifest.ts";
import type { ParsedSource } from "./parse_sources.ts";
import type { CompileSettings } from "./settings.ts";
import { SETTINGS_FILE } from "./top.ts";

/** The targets of `compile.yaml` that the source does not leave out. */
export function targetsOf({ fields }: ParsedSource, { targets }: CompileSettings): TargetName[] {
  return targets.filter((target) => fields.targets?.includes(target) ?? true);
}

/** What a source says to one target. It fits whichever of the layout's functions its kind calls for. */
export function forTarget(
  source: ParsedSource,
  target: TargetName,
  layout: RepositoryLayout,
  settings: CompileSettings,
): RepositoryAgent & RepositoryCommand & RepositorySkill {
  const { name, prompt, rules, attachments, fields } = source;
  const { file, ...own } = fields[target] ?? {};
  const alias = fields.model === undefined ? undefined : settings.models?.get(fields.model);
  return {
    name,
    description: fields.description,
    prompt,
    steps: fields.steps,
    argumentHint: fields["argument-hint"] ?? null,
    context: fields.context ?? [],
    attachments,
    source: source.path,
    rules,
    model: (alias ? alias[target] : fields.model) ?? null,
    own,
    originOfOwn: (key) => source.originOf(target, key),
    file: file === undefined ? null : checkedFile(file, source, target, layout),
  };
}

/** Notes on the fields that are dropped before the source reaches a layout. */
export function notesOnLeftOut({ kind, fields }: ParsedSource, { model, own }: ForTarget): string[] {
  const notes = kind !== "agent" && fields.steps !== null ? ['"steps" is left out: only an agent has a budget.'] : [];
  const delegating = kind === "command" && own.agent === undefined &&
    TARGET_NAMES.find((target) => typeof fields[target]?.agent === "string");
  if (delegating) {
    notes.push(
      `"agent" is set for ${delegating} only, so the prompt and limits of "${
        fields[delegating]?.agent
      }" do not apply here.`,
    );
  }
  if (model !== null || own.model !== undefined) return notes;
  if (fields.model !== undefined) {
    return [...notes, `The alias "${fields.model}" has no model here in ${SETTINGS_FILE}, so the default model runs.`];
  }
  const others = TARGET_NAMES.filter((target) => fields[target]?.model !== undefined).join(", ");
  return others ? [...notes, `"model" is set for ${others} only, so the default model runs.`] : notes;
}

function checkedFile(file: unknown, source: ParsedSource, target: TargetName, layout: RepositoryLayout): string {
  const folders = layout.folders[source.kind];
  // Anywhere else, a program would not load it, and would not say so.
  const [ending, example] = source.kind === "skill"
    ? [/^.+\/SKILL\.md$/i, "<name>/SKILL.md"]
    : [/.\.(md|toml)$/i, "<file>"];
  const isPlaced = (path: string): boolean =>
    folders.some((folder) => path.startsWith(`${folder}/`) && ending.test(path.slice(folder.length + 1)));
  if (typeof file === "string" && staysInside(file) && !/[\\\p{Cc}]/u.test(file) && isPlaced(file)) return file;
  const places = folders.map((folder) => `${folder}/${example}`).join(" or ");
  throw new PabloError(`${source.originOf(target, "file")}: invalid file ${JSON.stringify(file)}: expected ${places}`);
}
