export const EXIT_FAILURE = 1;
export const EXIT_USAGE = 2;
export const EXIT_INTERRUPTED = 130;

export interface PabloErrorOptions {
  /** What the user can do about it, printed on its own line. */
  hint?: string;
  exitCode?: number;
  cause?: unknown;
}

/** A failure the user can act on. The message names the action and its cause. */
export class PabloError extends Error {
  readonly hint: string | undefined;
  readonly exitCode: number;

  constructor(message: string, options: PabloErrorOptions = {}) {
    super(message, { cause: options.cause });
    this.hint = options.hint;
    this.exitCode = options.exitCode ?? EXIT_FAILURE;
  }
}

/** The command line itself is wrong. */
export class UsageError extends PabloError {
  constructor(message: string, hint?: string) {
    super(message, { hint, exitCode: EXIT_USAGE });
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A file operation's error without its number and path, for a message that names the path itself. */
export function systemMessageOf(error: unknown): string {
  return messageOf(error).replace(/ \(os error \d+\).*/s, "");
}

const SUMMARY_LENGTH = 300;

/** An error as records, health files and tables hold it: one bounded line. */
export function summaryOf(error: unknown): string {
  const characters = [...messageOf(error).replace(/\s+/g, " ").trim()];
  if (characters.length <= SUMMARY_LENGTH) return characters.join("");
  return `${characters.slice(0, SUMMARY_LENGTH - 1).join("")}…`;
}
