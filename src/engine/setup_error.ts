import { EXIT_INTERRUPTED, EXIT_USAGE, PabloError } from "../platform/errors.ts";

export type SetupCode = "invalid_arguments" | "invalid_configuration" | "credential_unavailable" | "cancelled";

/** Stops a turn before any model is called. */
export class SetupError extends PabloError {
  constructor(readonly code: SetupCode, message: string, hint?: string) {
    super(message, { hint, exitCode: code === "cancelled" ? EXIT_INTERRUPTED : EXIT_USAGE });
  }
}
