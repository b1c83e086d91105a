import { describeProblem, type Problem } from "../../config/problem.ts";
import { validateConfig } from "../../config/validate_config.ts";
import { EXIT_FAILURE } from "../../platform/errors.ts";
import { collapseHome } from "../../platform/paths.ts";
import { printable } from "../../platform/printable.ts";
import { plural } from "../../platform/wording.ts";
import type { Call } from "../command.ts";
import { namesDeployment } from "../names_deployment.ts";
import { RUN_OPTIONS } from "../specs/builtin.ts";

export async function run(call: Call): Promise<number> {
  if (namesDeployment(call, RUN_OPTIONS)) return await (await import("../inspect_deployment.ts")).validate(call);
  const { host, terminal, wantsJson } = call;
  const files = await validateConfig(host);
  const errors = files.flatMap((report) => report.errors).length;
  const warnings = files.flatMap((report) => report.warnings).length;
  const exitCode = errors > 0 ? EXIT_FAILURE : 0;
  if (wantsJson) {
    terminal.printJson({ ok: errors === 0, errors, warnings, files });
    return exitCode;
  }
  const printProblem = (label: string, problem: Problem): void => {
    const text = describeProblem({ ...problem, file: collapseHome(problem.file, host.env) });
    terminal.print(`   ${label} ${printable(text)}`);
  };
  for (const report of files) {
    terminal.print(`${report.errors.length > 0 ? "❌" : "✅"} ${printable(collapseHome(report.file, host.env))}`);
    for (const error of report.errors) printProblem(terminal.paint("red", "error  "), error);
    for (const warning of report.warnings) printProblem(terminal.paint("yellow", "warning"), warning);
  }
  if (files.length === 0) terminal.print("No configuration yet. Add a project with: pablo project:new");
  terminal.print([plural(files.length, "file"), plural(errors, "error"), plural(warnings, "warning")].join(", "));
  return exitCode;
}
