import { hintOf, messageOf, PabloError } from "../../platform/errors.ts";
import { plural } from "../../platform/wording.ts";
import { SeveralErrors } from "../template_file.ts";

/** One mistake in a repository's sources, or one thing in the way of its output. */
export interface SourceProblem {
  /** From the repository's top. */
  file: string;
  line: number;
  message: string;
  hint?: string;
}

/** An error that does not start with `file:line` is put at the top of `file`. */
export function problemsOf(error: unknown, file: string): SourceProblem[] {
  if (error instanceof SeveralErrors) return error.errors.flatMap((one) => problemsOf(one, file));
  const [, at = file, line = "1", message = messageOf(error)] =
    /^((?:\.\w+|templates)\/.+?):(\d+): ([^]*)$/.exec(messageOf(error)) ?? [];
  return [{ file: at, line: Number(line), message, hint: hintOf(error) }];
}

/** In the order of the files. A mistake in a shared part is listed once, however many agents include it. */
export function inOrder(problems: readonly SourceProblem[]): SourceProblem[] {
  return [...new Map(problems.map((problem) => [describeProblem(problem), problem])).values()]
    .sort((a, b) => a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1);
}

export function describeProblem({ file, line, message, hint }: SourceProblem): string {
  return `${file}:${line}: ${message}${hint ? `\n  ${hint}` : ""}`;
}

export function problemsError(problems: readonly SourceProblem[]): PabloError {
  const lines = inOrder(problems).map(describeProblem);
  return new PabloError(`Cannot compile: ${plural(lines.length, "error")}\n${lines.join("\n")}`, {
    hint: "Nothing was changed.",
  });
}
