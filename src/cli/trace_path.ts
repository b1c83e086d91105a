import { UsageError } from "../platform/errors.ts";
import type { Call } from "./command.ts";

/** The trace's path, once the options that go with it are known to agree. */
export function tracePath(call: Call): string | undefined {
  if (call.flag("capture-content") && !call.flag("trace")) {
    throw new UsageError("Cannot use --capture-content without --trace");
  }
  return call.text("trace");
}
