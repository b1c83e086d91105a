import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from "yaml";
import type * as z from "zod";
import type { RenderedLine } from "./render_template.ts";
import { type Origin, templateError, type TemplateFile } from "./template_file.ts";

type Path = readonly PropertyKey[];

export interface ParsedTemplate<Fields> {
  fields: Fields;
  body: string;
  /** Where a field was written, or else the nearest field around it. */
  originOf(path: Path): Origin;
}

const FENCE = "---";

/** Splits a rendered template into its checked frontmatter and its body. */
export function parseFrontmatter<Fields>(
  file: TemplateFile,
  rendered: readonly RenderedLine[],
  schema: z.ZodType<Fields>,
): ParsedTemplate<Fields> {
  const top = { file, line: 1 };
  const start = rendered.findIndex(({ text }) => text.trim() !== "");
  if (rendered[start]?.text.trimEnd() !== FENCE) throw templateError(top, `a template starts with a "${FENCE}" line`);
  // A fence inside an included part must not end the frontmatter: the rules after it would become prose.
  const end = rendered.findIndex(({ text, origin }, index) =>
    index > start && text.trimEnd() === FENCE && origin.file === rendered[start]?.origin.file
  );
  if (end < 0) throw templateError(top, `the frontmatter has no closing "${FENCE}" line`);

  const header = rendered.slice(start + 1, end);
  const stray = header.find(({ text }) => text.trimEnd() === FENCE);
  if (stray) throw templateError(stray.origin, `a shared part is plain YAML, without "${FENCE}" lines`);
  const lineCounter = new LineCounter();
  const document = parseDocument(textOf(header), { lineCounter, prettyErrors: false });
  const originAt = (offset: number | undefined): Origin =>
    offset === undefined ? top : header[lineCounter.linePos(offset).line - 1]?.origin ?? top;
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

  const body = textOf(rendered.slice(end + 1)).replace(/^\s*\n/, "").trimEnd();
  if (!body) throw templateError(rendered[end]?.origin ?? top, "there is no prompt after the frontmatter");
  return { fields: result.data, body, originOf };
}

function textOf(lines: readonly RenderedLine[]): string {
  return lines.map(({ text }) => text).join("\n");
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
