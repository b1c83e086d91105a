import { UsageError } from "../platform/errors.ts";
import type { Call, OptionSpec } from "./command.ts";
import { longNameOf } from "./option_values.ts";
import { DEPLOYMENT_OPTIONS } from "./specs/builtin.ts";

/** The long name of the first of these options that was given. */
export function firstGiven(call: Call, options: readonly OptionSpec[]): string | undefined {
  return options.map(longNameOf).find(call.flag);
}

/** Whether `--config` was given. Without it, the options that depend on it are refused. */
export function namesDeployment(call: Call, dependent = DEPLOYMENT_OPTIONS): boolean {
  if (call.flag("config")) return true;
  const stray = firstGiven(call, dependent);
  if (stray) throw new UsageError(`Cannot use --${stray} without --config`);
  return false;
}
