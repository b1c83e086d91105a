import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from "yaml";
import type * as z from "zod";
import { messageOf, type PabloError } from "../platform/errors.ts";
import {
  type LineOrigin,
  type RenderedLine,
  SeveralErrors,
  templateError,
  type TemplateFile,
  textOf,
} from "./template_file.ts";

type Path = readonly PropertyKey[];

export interface ParsedFields<Fields> {
  fields: Fields;
  /** Where a field was written, or else the nearest field around it. */
  originOf(path: Path): LineOrigin;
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
  const originAt = (offset: number | undefined): LineOrigin =>
    offset === undefined ? top : lines[lineCounter.linePos(offset).line - 1]?.origin ?? top;
  const originOf = (path: Path): LineOrigin => originAt(offsetOf(document, path));

  const errorAt = (origin: LineOrigin, cause: string, hint?: string): PabloError => {
    const hasOddSpace = `${cause}${lines.find((line) => line.origin === origin)?.text}`.includes("\u00A0");
    return templateError(origin, cause, hasOddSpace ? "It holds a no-break space. Type a plain one." : hint);
  };

  const [problem] = [...document.errors, ...document.warnings];
  if (problem) {
    const hint = problem.code === "BLOCK_AS_IMPLICIT_KEY" ? 'Put a value that holds ": " in quotes.' : undefined;
    throw errorAt(originAt(problem.pos[0]), `invalid YAML: ${problem.message}`, hint);
  }
  visit(document, {
    Alias(_, alias): void {
      if (alias.resolve(document)) return;
      throw templateError(originAt(alias.range?.[0]), 'invalid YAML: a value that starts with "*" needs quotes');
    },
  });

  let value: unknown;
  try {
    value = document.toJS() ?? {};
  } catch (error) {
    throw templateError(top, `invalid YAML: ${messageOf(error)}`);
  }
  // Generating a validator takes longer than it saves on so few values.
  const result = schema.safeParse(value, { reportInput: true, jitless: true });
  if (result.success) return { fields: result.data, originOf };
  // A misspelt key also makes the right one go missing, and the misspelling is the more useful of the two.
  const issues = result.error.issues.toSorted((a, b) => Number(isUnknownKey(b)) - Number(isUnknownKey(a)));
  throw new SeveralErrors(issues.flatMap(describe).map(({ path, cause }) => errorAt(originOf(path), cause)));
}

function isUnknownKey(issue: z.core.$ZodIssue): issue is z.core.$ZodIssueUnrecognizedKeys {
  return issue.code === "unrecognized_keys";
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

function describe(issue: z.core.$ZodIssue): { path: Path; cause: string }[] {
  const { path, input, message } = issue;
  if (isUnknownKey(issue)) {
    return issue.keys.map((key) => ({ path: [...path, key], cause: `unknown key "${key}": ${message}` }));
  }
  const field = String(path.findLast((part) => typeof part === "string") ?? "frontmatter");
  if (input === undefined) return [{ path, cause: `"${field}" is missing` }];
  const shown = typeof input === "object" ? "" : ` ${JSON.stringify(input)}`;
  return [{ path, cause: `${issue.code === "invalid_value" ? "unknown" : "invalid"} ${field}${shown}: ${message}` }];
}
