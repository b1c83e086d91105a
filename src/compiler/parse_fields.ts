import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from "yaml";
import type * as z from "zod";
import type { Rule } from "../policy/rule.ts";
import { type Origin, type RenderedLine, templateError, type TemplateFile, textOf } from "./template_file.ts";

type Path = readonly PropertyKey[];

export interface ParsedFields<Fields> {
  fields: Fields;
  /** Where a field was written, or else the nearest field around it. */
  originOf(path: Path): Origin;
}

/** Reads rendered YAML against a schema. An error names the line that was written, not the one that was rendered. */
export function parseFields<Fields>(
  file: TemplateFile,
  lines: readonly RenderedLine[],
  schema: z.ZodType<Fields>,
): ParsedFields<Fields> {
  const top = { file, line: 1 };
  const lineCounter = new LineCounter();
  const document = parseDocument(textOf(lines), { lineCounter, prettyErrors: false });
  const originAt = (offset: number | undefined): Origin =>
    offset === undefined ? top : lines[lineCounter.linePos(offset).line - 1]?.origin ?? top;
  const originOf = (path: Path): Origin => originAt(offsetOf(document, path));

  const [problem] = [...document.errors, ...document.warnings];
  if (problem) throw templateError(originAt(problem.pos[0]), `invalid YAML: ${problem.message}`);
  visit(document, {
    Alias(_, alias): void {
      if (alias.resolve(document)) return;
      throw templateError(originAt(alias.range?.[0]), 'invalid YAML: a value that starts with "*" needs quotes');
    },
  });

  const result = schema.safeParse(document.toJS() ?? {}, { reportInput: true });
  if (!result.success) {
    // A misspelt key also makes the right one go missing, and the misspelling is the more useful of the two.
    const { issues } = result.error;
    const { path, cause } = describe(issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0]);
    throw templateError(originOf(path), cause);
  }
  return { fields: result.data, originOf };
}

/** The rules, each with the place where it was written. */
export function rulesOf({ fields, originOf }: ParsedFields<{ permissions: Rule[] }>): Rule[] {
  return fields.permissions.map((rule, index) => {
    const { file, line } = originOf(["permissions", index]);
    return { ...rule, source: `${file.name}:${line}` };
  });
}

function offsetOf(document: Document, path: Path): number | undefined {
  if (path.length === 0) return undefined;
  const parent = document.getIn(path.slice(0, -1), true);
  const key = path.at(-1);
  const node = isMap(parent)
    ? parent.items.find((pair) => isScalar(pair.key) && String(pair.key.value) === key)?.key
    : isSeq(parent) && parent.items[Number(key)];
  return isNode(node) ? node.range?.[0] : offsetOf(document, path.slice(0, -1));
}

function describe(issue: z.core.$ZodIssue | undefined): { path: Path; cause: string } {
  if (!issue) return { path: [], cause: "the frontmatter is invalid" };
  const { path, input, message } = issue;
  if (issue.code === "unrecognized_keys") {
    const [key = ""] = issue.keys;
    return { path: [...path, key], cause: `unknown key "${key}": ${message}` };
  }
  const field = String(path.findLast((part) => typeof part === "string") ?? "frontmatter");
  if (input === undefined) return { path, cause: `"${field}" is missing` };
  const shown = typeof input === "object" ? "" : ` ${JSON.stringify(input)}`;
  return { path, cause: `${issue.code === "invalid_value" ? "unknown" : "invalid"} ${field}${shown}: ${message}` };
}
