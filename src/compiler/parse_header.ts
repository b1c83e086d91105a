import type * as z from "zod";
import { PabloError } from "../platform/errors.ts";
import type { Rule } from "../policy/rule.ts";
import { PROFILE } from "./frontmatter_schemas.ts";
import { type ParsedFields, parseFields } from "./parse_fields.ts";
import { type LineOrigin, type RenderedLine, type TemplateFile } from "./template_file.ts";

interface WithRules {
  permissions?: Rule[];
}

export interface Header<Fields> extends ParsedFields<Fields> {
  /** Each with the place where it was written. */
  rules: Rule[];
}

export type HeaderParser = <Fields extends WithRules>(
  file: TemplateFile,
  lines: readonly RenderedLine[],
  schema: z.ZodType<Fields>,
) => Header<Fields>;

const LIST_ITEM = /^ *- /;

/**
 * A parser for the frontmatter of a whole set of files. A profile has hundreds of rules and most agents include one,
 * so it is parsed once, and a single rule holds its place in each agent's own YAML.
 */
export function headerParser(
  nameOf: (file: TemplateFile) => string,
  profiles: Map<string, Rule[]> = new Map(),
): HeaderParser {
  const parse = <Fields extends WithRules>(
    file: TemplateFile,
    lines: readonly RenderedLine[],
    schema: z.ZodType<Fields>,
    held?: { origin: LineOrigin; rules: Rule[] },
  ): Header<Fields> => {
    const parsed = parseFields(file, lines, schema);
    const rules = (parsed.fields.permissions ?? []).flatMap((rule, index) => {
      const origin = parsed.originOf(["permissions", index]);
      return origin === held?.origin ? held.rules : { ...rule, source: `${nameOf(origin.file)}:${origin.line}` };
    });
    return { ...parsed, rules };
  };

  return (file, lines, schema) => {
    const start = lines.findIndex(({ text, origin }) => origin.file !== file && LIST_ITEM.test(text));
    const first = lines[start];
    if (!first) return parse(file, lines, schema);
    const end = lines.findIndex(({ origin }, index) => index > start && origin.file === file);
    const shared = lines.slice(start, end < 0 ? undefined : end);
    const { origin } = first;
    const key = keyOf(shared);
    const text = `${LIST_ITEM.exec(first.text)?.[0]}{ action: read, resource: x, effect: deny }`;
    try {
      const rules = profiles.get(key) ?? parse(file, [{ text: "permissions:", origin }, ...shared], PROFILE).rules;
      profiles.set(key, rules);
      const header = parse(file, lines.toSpliced(start, shared.length, { text, origin }), schema, { origin, rules });
      if (header.rules.some((rule) => rule === rules[0])) return header;
    } catch (error) {
      if (!(error instanceof PabloError)) throw error;
    }
    // The included lines hold more than rules, or a mistake. Parsing the whole header handles both.
    return parse(file, lines, schema);
  };
}

/** The text and the place of each run of lines, since a team's own part may repeat a built-in one word for word. */
function keyOf(lines: readonly RenderedLine[]): string {
  return lines.map(({ text, origin: { file, line } }, index) =>
    file === lines[index - 1]?.origin.file ? text : `${file.location}:${line}\0${text}`
  ).join("\n");
}
