import type { Environment } from "../../platform/paths.ts";

/** On Linux, `orca` is GNOME's screen reader. */
export function orcaProgram(env: Environment): string {
  return env.ORCA_CLI_COMMAND || (Deno.build.os === "linux" ? "orca-ide" : "orca");
}
