import { runDoctor } from "../../doctor/doctor.ts";
import { EXIT_FAILURE } from "../../platform/errors.ts";
import type { Call } from "../command.ts";
import { printChecks } from "../install_output.ts";
import { withProgress } from "../with_progress.ts";

export async function run({ host, terminal }: Call): Promise<number> {
  const checks = await withProgress(terminal, "Checking", () => runDoctor(host, { platform: Deno.build.os }));
  const firstFailure = checks.findIndex(({ status }) => status === "fail");
  const isReady = firstFailure === -1;
  printChecks(terminal, isReady ? checks : checks.slice(0, firstFailure + 1));
  terminal.print(isReady ? "\nPABLO is ready." : "\nWhen that is done, run again: pablo system:setup");
  return isReady ? 0 : EXIT_FAILURE;
}
