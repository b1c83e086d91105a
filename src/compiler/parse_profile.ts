import { TRACKER_NAMES } from "../domain/tracker_name.ts";
import type { Rule } from "../policy/rule.ts";
import { EMBEDDED_TEMPLATES } from "./embedded_templates.ts";
import { hasFrontmatter, splitFrontmatter } from "./frontmatter.ts";
import { PROFILE } from "./frontmatter_schemas.ts";
import { renderWithHandlebars } from "./handlebars.ts";
import { headerParser } from "./parse_header.ts";
import { renderTemplate } from "./render_template.ts";

/** Reads a `permissions:` list from a file of its own, with or without `---` lines. It may include a built-in profile. */
export function parseProfile(path: string, text: string): Rule[] {
  const file = { name: path, location: path, text };
  const templates = new Map(EMBEDDED_TEMPLATES.map((template) => [template.name, template]));
  const rendered = renderTemplate(file, { templates, trackers: TRACKER_NAMES, engine: renderWithHandlebars });
  const lines = hasFrontmatter(rendered) ? splitFrontmatter(file, rendered).header : rendered;
  return headerParser(({ name }) => name)(file, lines, PROFILE).rules;
}
