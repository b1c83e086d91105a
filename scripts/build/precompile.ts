import { BUILT_IN_PROFILES } from "../../src/compiler/built_in_profiles.ts";
import { compileAgentSet } from "../../src/compiler/compile_agent_set.ts";
import { EMBEDDED_TEMPLATES } from "../../src/compiler/embedded_templates.ts";
import { renderWithHandlebars } from "../../src/compiler/handlebars.ts";
import { renderTemplate, SECTION_LISTS } from "../../src/compiler/render_template.ts";
import type { TemplateFile } from "../../src/compiler/template_file.ts";
import { FORGE_NAMES } from "../../src/domain/forge_name.ts";
import { TRACKER_NAMES } from "../../src/domain/tracker_name.ts";

/** Shorter values cost more to name than to repeat. */
const SHARED_FROM_LENGTH = 200;

/**
 * The built-in templates with each list of trackers or forges left open: `{{ISSUE_TRACKER_NAMES}}` compiles to the plain text
 * `<<ISSUE_TRACKER_NAMES>>`. So one set is stored, and one piece of each list per tracker or forge.
 */
function withOpenLists(file: TemplateFile): TemplateFile {
  if (file.text.includes("TRACKER:")) {
    throw new Error(`Cannot precompile ${file.name}: it tests for a tracker. Move that text to the tracker's section.`);
  }
  return {
    ...file,
    text: file.text.replace(/\{\{\s*(\w+)\s*\}\}/g, (all, name) => name in SECTION_LISTS ? `<<${name}>>` : all),
  };
}

/** The source of the statements that define `fill`, which closes the lists in a text for the chosen `trackers` and `forges`. */
function fillSource(files: readonly TemplateFile[]): string {
  const input = { templates: new Map(files.map((file) => [file.name, file])), engine: renderWithHandlebars };
  const lists = Object.entries(SECTION_LISTS).map(([name, { over, join }]) => {
    const file = { name, location: name, text: `{{${name}}}` };
    const pieces = Object.fromEntries((over === "forges" ? FORGE_NAMES : TRACKER_NAMES).map((one) => [
      one,
      renderTemplate(file, { ...input, trackers: [], [over]: [one] }).map(({ text }) => text).join("\n"),
    ]));
    return `${name}: (${join})(${over}.map((one) => (${JSON.stringify(pieces)})[one]))`;
  });
  return `const lists = {${lists.join()}};
const fill = (text) => text.replace(/<<(\\w+)>>/g, (all, name) => lists[name] ?? all);\n`;
}

/** The source of a module that answers as `built_in_agent_set.ts` does, from stored results and with no imports. */
export function precompiledModule(files: readonly TemplateFile[] = EMBEDDED_TEMPLATES): string {
  const names = new Map<string, string>();
  // The agents share most of their rules, so each long value is written once and referred to by name.
  const expressionOf = (value: unknown): string => {
    let source = JSON.stringify(value);
    if (typeof value === "string" && value.includes("<<")) source = `fill(${source})`;
    else if (Array.isArray(value)) source = `[${value.map(expressionOf).join()}]`;
    else if (typeof value === "object" && value !== null) {
      source = `{${Object.entries(value).map(([key, part]) => `${JSON.stringify(key)}:${expressionOf(part)}`).join()}}`;
    }
    if (source.length < SHARED_FROM_LENGTH) return source;
    if (!names.has(source)) names.set(source, `value${names.size}`);
    return names.get(source) ?? source;
  };
  const set = expressionOf(compileAgentSet(files.map(withOpenLists), TRACKER_NAMES, renderWithHandlebars));
  const declarations = [...names].map(([source, name]) => `const ${name} = ${source};\n`).join("");
  const parameters = `trackers, forges = ${JSON.stringify(FORGE_NAMES)}`;
  return `export function builtInAgentSet(${parameters}) {\n${fillSource(files)}${declarations}return ${set};\n}\n`;
}

/** The same for `built_in_profiles.ts`. */
export function precompiledProfiles(): string {
  return `export const BUILT_IN_PROFILES = JSON.parse(${JSON.stringify(JSON.stringify(BUILT_IN_PROFILES))});\n`;
}
