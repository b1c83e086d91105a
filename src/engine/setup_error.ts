import { EXIT_USAGE, PabloError } from "../platform/errors.ts";

export type SetupCode = "invalid_arguments" | "invalid_configuration" | "credential_unavailable";

/** Stops a turn before any model is called. */
export class SetupError extends PabloError {
  constructor(readonly code: SetupCode, message: string, hint?: string) {
    super(message, { hint, exitCode: EXIT_USAGE });
  }
}
