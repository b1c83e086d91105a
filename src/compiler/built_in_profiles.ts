import { TRACKER_NAMES } from "../domain/tracker_name.ts";
import type { Rule } from "../policy/rule.ts";
import { EMBEDDED_TEMPLATES } from "./embedded_templates.ts";
import { PROFILE } from "./frontmatter_schemas.ts";
import { renderWithHandlebars } from "./handlebars.ts";
import { headerParser } from "./parse_header.ts";
import { renderTemplate } from "./render_template.ts";

function parsedProfiles(): [string, Rule[]][] {
  const profiles = new Map<string, Rule[]>();
  const templates = new Map(EMBEDDED_TEMPLATES.map((file) => [file.name, file]));
  for (const text of ["{{SHARED_FRONTMATTER:analysts}}", "permissions:\n{{SHARED_FRONTMATTER:reads}}"]) {
    const file = { name: "", location: "", text };
    const lines = renderTemplate(file, { templates, trackers: TRACKER_NAMES, engine: renderWithHandlebars });
    headerParser(({ location }) => location, profiles)(file, lines, PROFILE);
  }
  return [...profiles];
}

/**
 * What a {@link headerParser} would remember of the profiles that PABLO offers to repositories.
 * The build replaces this module with its value (scripts/build/precompile.ts), so it must export nothing else.
 */
export const BUILT_IN_PROFILES: readonly [string, Rule[]][] = parsedProfiles();
