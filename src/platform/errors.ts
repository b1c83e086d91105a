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

/** A service answered that it has no such thing. */
export class NoSuchItemError extends PabloError {}

/** A service refused because too much was asked of it. */
export class RateLimitError extends PabloError {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const CHECK_ACCESS = "Check that path's owner and permissions, then try again.";
const FREE_SPACE = "Free some disk space, then try again.";
const HINTS_BY_CODE: Readonly<Record<string, string>> = {
  EACCES: CHECK_ACCESS,
  EPERM: CHECK_ACCESS,
  EROFS: CHECK_ACCESS,
  ENOSPC: FREE_SPACE,
  EDQUOT: FREE_SPACE,
  ENOTDIR: "Part of that path is a file. Move it away, then try again.",
  EISDIR: "A file belongs at that path. Move the folder away, then try again.",
};

/** The next step, also for a file operation's error that nothing has put into words. */
export function hintOf(error: unknown): string | undefined {
  if (error instanceof PabloError) return error.hint;
  return error instanceof Error && "code" in error ? HINTS_BY_CODE[String(error.code)] : undefined;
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
