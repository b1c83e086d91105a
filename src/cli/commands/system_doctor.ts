import { hasFailed } from "../../doctor/check.ts";
import { examineEverything } from "../../doctor/doctor.ts";
import { EXIT_FAILURE } from "../../platform/errors.ts";
import type { Call } from "../command.ts";
import { printChecks } from "../install_output.ts";
import { withProgress } from "../with_progress.ts";

export async function run(call: Call): Promise<number> {
  const { host, terminal } = call;
  const named = { provider: call.text("provider"), baseUrl: call.text("base-url"), envFile: call.text("env-file") };
  const contact = call.text("probe") === "provider";
  const provider = contact || Object.values(named).some(Boolean) ? { contact, ...named } : undefined;
  const options = { platform: Deno.build.os, provider };
  const checks = await withProgress(terminal, "Checking", () => examineEverything(host, options));
  const ok = !hasFailed(checks);
  if (call.wantsJson) {
    terminal.printJson({ ok, checks });
  } else {
    printChecks(terminal, checks);
    const count = (status: string): number => checks.filter((check) => check.status === status).length;
    terminal.print(`\n${count("ok")} passed, ${count("warn")} with a warning, ${count("fail")} failed`);
  }
  return ok ? 0 : EXIT_FAILURE;
}
