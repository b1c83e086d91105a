import * as z from "zod";
import { normaliseText } from "../../platform/files.ts";
import { TARGET_NAMES, type TargetName } from "../../runtimes/registry.ts";
import { fields, LINE, oneOf } from "../frontmatter_schemas.ts";
import { parseFields } from "../parse_fields.ts";
import { SeveralErrors, templateError } from "../template_file.ts";
import { SETTINGS_FILE } from "./top.ts";

export interface CompileSettings {
  targets: readonly TargetName[];
  /** What each alias stands for on each target. */
  models?: ReadonlyMap<string, Partial<Record<TargetName, string>>>;
}

const EXPECTED_TARGETS = { error: `expected a list of one or more of ${TARGET_NAMES.join(", ")}` };

/** A list, or the names with commas between them. */
export const TARGET_LIST: z.ZodType<TargetName[]> = z.preprocess(
  (value) => typeof value === "string" ? value.split(",").map((name) => name.trim()) : value,
  z.array(oneOf(TARGET_NAMES), EXPECTED_TARGETS).min(1, EXPECTED_TARGETS),
);

const EXPECTED_MODELS = { error: "expected aliases, such as fast: { claude-code: haiku }" };

const SETTINGS = fields({
  targets: TARGET_LIST,
  models: z.record(z.string(), z.record(z.string(), LINE, EXPECTED_MODELS), EXPECTED_MODELS).nullish(),
});

/** Under `models`, either the alias or the target may come first. */
export function parseSettings(text: string): CompileSettings {
  const file = { name: SETTINGS_FILE, location: SETTINGS_FILE, text };
  const lines = normaliseText(text).split("\n").map((text, index) => ({ text, origin: { file, line: index + 1 } }));
  const { fields, originOf } = parseFields(file, lines, SETTINGS);
  const models = new Map<string, Partial<Record<TargetName, string>>>();
  const errors = [];
  for (const [outer, entries] of Object.entries(fields.models ?? {})) {
    for (const [inner, model] of Object.entries(entries)) {
      const target = TARGET_NAMES.find((name) => name === outer || name === inner);
      const alias = target === outer ? inner : outer;
      if (target) models.set(alias, { ...models.get(alias), [target]: model });
      else {
        const cause = `neither "${outer}" nor "${inner}" is a target: expected one of ${TARGET_NAMES.join(", ")}`;
        errors.push(templateError(originOf(["models", outer, inner]), cause));
      }
    }
  }
  if (errors.length > 0) throw new SeveralErrors(errors);
  return { targets: TARGET_NAMES.filter((name) => fields.targets.includes(name)), models };
}

/** A new `compile.yaml`. */
export function settingsText(targets: readonly TargetName[]): string {
  return `# The programs that pablo compile writes for: any of ${TARGET_NAMES.join(", ")}.
targets: [${targets.join(", ")}]

# With an alias, "model: fast" in a source names another model on each target.
# models:
#   fast: { claude-code: haiku, opencode: anthropic/claude-haiku-4-5 }
`;
}
