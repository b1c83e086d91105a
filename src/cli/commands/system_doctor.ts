import { type DoctorCheck, hasFailed } from "../../doctor/check.ts";
import { examineEverything } from "../../doctor/doctor.ts";
import { EXIT_FAILURE, UsageError } from "../../platform/errors.ts";
import type { Call } from "../command.ts";
import { printChecks } from "../install_output.ts";
import { firstGiven, namesDeployment } from "../names_deployment.ts";
import { PROVIDER_OPTIONS, RUN_OPTIONS } from "../specs/builtin.ts";
import { withProgress } from "../with_progress.ts";

async function examine(call: Call): Promise<DoctorCheck[]> {
  if (!namesDeployment(call) && call.text("probe") === "mcp") {
    throw new UsageError("Cannot use --probe mcp without --config");
  }
  if (firstGiven(call, RUN_OPTIONS.filter((option) => !PROVIDER_OPTIONS.includes(option)))) {
    const plan = await (await import("../run_plan.ts")).runPlan(call, { takesTasks: false });
    return await (await import("../../doctor/run_checks.ts")).examineRun(call.host, plan, call.text("probe"));
  }
  const named = { provider: call.text("provider"), baseUrl: call.text("base-url"), envFile: call.text("env-file") };
  const contact = call.text("probe") === "provider";
  const provider = contact || Object.values(named).some(Boolean) ? { contact, ...named } : undefined;
  return await examineEverything(call.host, { platform: Deno.build.os, provider });
}

export async function run(call: Call): Promise<number> {
  const { terminal } = call;
  const checks = await withProgress(terminal, "Checking", () => examine(call));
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
