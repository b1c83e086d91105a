import { PabloError } from "../platform/errors.ts";

export interface TemplateFile {
  /** Relative to a templates folder, such as `agents/ci-analyst.md.hbs`. */
  name: string;
  /** Where a person would open it. */
  location: string;
  text: string;
}

/** By name. */
export type Templates = ReadonlyMap<string, TemplateFile>;

/** The place that a line of rendered text came from. */
export interface LineOrigin {
  file: TemplateFile;
  line: number;
}

export interface RenderedLine {
  text: string;
  origin: LineOrigin;
}

export const TEMPLATE_SUFFIX = ".md.hbs";

export function templateError({ file, line }: LineOrigin, cause: string, hint?: string): PabloError {
  return new PabloError(`${file.location}:${line}: ${cause}`, { hint });
}

/** Several mistakes in one file. Where only one can be shown, it reads as the first. */
export class SeveralErrors extends PabloError {
  constructor(readonly errors: readonly PabloError[]) {
    super(errors[0]?.message ?? "", { hint: errors[0]?.hint });
  }
}

export function textOf(lines: readonly RenderedLine[]): string {
  return lines.map(({ text }) => text).join("\n");
}
