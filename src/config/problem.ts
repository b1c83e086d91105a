import { PabloError } from "../platform/errors.ts";

/** Something wrong, or doubtful, in a configuration file. */
export interface Problem {
  /** The file's path, or the name of the environment variable that gave the value. */
  file: string;
  line: number | null;
  key: string | null;
  message: string;
}

export function placeOf({ file, line }: Pick<Problem, "file" | "line">): string {
  return line === null ? file : `${file}:${line}`;
}

/** `file:line: key: cause`, the form that editors and terminals can jump to. */
export function describeProblem(problem: Problem): string {
  return [placeOf(problem), problem.key, problem.message].filter(Boolean).join(": ");
}

export const CORRECT_IT = "Correct it, then check with: pablo config validate";

export class ConfigError extends PabloError {
  constructor(readonly problem: Problem) {
    super(describeProblem(problem), { hint: CORRECT_IT });
  }
}

/** Whether the problem leaves the key's value unknown: it is in the whole file, the key, its section or its entries. */
export function affects(problem: Problem, key: string): boolean {
  return problem.key === null || `${key}.`.startsWith(`${problem.key}.`) || problem.key.startsWith(`${key}.`);
}
