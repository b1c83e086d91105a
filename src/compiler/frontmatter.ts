import { type RenderedLine, templateError, type TemplateFile, textOf } from "./template_file.ts";

const FENCE = "---";
const FRONTMATTER_HINT = `Begin it with three lines: "${FENCE}", "description: what it is for" and "${FENCE}".`;

function isFence({ text }: RenderedLine): boolean {
  return text.trimEnd() === FENCE;
}

function startsWithFence(rendered: readonly RenderedLine[]): boolean {
  const first = rendered.find(({ text }) => text.trim() !== "");
  return first !== undefined && isFence(first);
}

/** A `---` that nothing closes opens no frontmatter: in YAML it only marks the start of a document. */
export function hasFrontmatter(rendered: readonly RenderedLine[]): boolean {
  return startsWithFence(rendered) && rendered.filter(isFence).length > 1;
}

export function splitFrontmatter(
  file: TemplateFile,
  rendered: readonly RenderedLine[],
): { header: RenderedLine[]; body: string; closingLine: number } {
  const top = { file, line: 1 };
  if (!startsWithFence(rendered)) {
    throw templateError(top, `the file must start with a "${FENCE}" line`, FRONTMATTER_HINT);
  }
  const [opening, closing] = rendered.filter(isFence);
  if (!opening || !closing) throw templateError(top, `the frontmatter has no closing "${FENCE}" line`);
  // A fence inside an included part must not end the frontmatter: the rules after it would become prose.
  if (closing.origin.file !== opening.origin.file) {
    throw templateError(closing.origin, `a shared part is plain YAML, without "${FENCE}" lines`);
  }
  const end = rendered.indexOf(closing);
  return {
    header: rendered.slice(rendered.indexOf(opening) + 1, end),
    body: textOf(rendered.slice(end + 1)).replace(/^\s*\n/, "").trimEnd(),
    closingLine: closing.origin.line,
  };
}
