import { BACKEND_NAMES } from "../../backends/registry.ts";
import { loadConfig } from "../../config/load_config.ts";
import { isBrokenInstallation, runDoctor } from "../../doctor/doctor.ts";
import type { InstallChange } from "../../install/changes.ts";
import { executableToInstall } from "../../install/executable.ts";
import { install } from "../../install/install.ts";
import { removeUnusedBuilds } from "../../install/unpacked_builds.ts";
import { PabloError, UsageError } from "../../platform/errors.ts";
import { VERSION } from "../../platform/version.ts";
import { RUNTIME_NAMES } from "../../runtimes/registry.ts";
import type { Call } from "../command.ts";
import { printChanges, printChecks } from "../install_output.ts";
import { completeChoices } from "../install_questions.ts";
import { withProgress } from "../with_progress.ts";

export async function run(call: Call): Promise<void> {
  const { host, terminal } = call;
  const platform = Deno.build.os;
  const verbose = call.flag("verbose");
  // Before the questions, so that nobody answers them in vain.
  const executable = await executableToInstall(host);
  const choices = await completeChoices(call, {
    runtime: call.choice("runtime", RUNTIME_NAMES),
    backend: call.choice("backend", BACKEND_NAMES),
    model: call.text("model"),
    port: call.integer("port", { min: 1, max: 65535 }),
    web: withOrWithout(call, "web"),
    scheduler: withOrWithout(call, "scheduler"),
    completion: withOrWithout(call, "completion"),
  });

  const unchanged: InstallChange[] = [];
  const notes: string[] = [];
  await install(host, { executable, platform, choices }, (outcome) => {
    unchanged.push(...outcome.changes.filter(({ kind }) => kind === "unchanged"));
    notes.push(...outcome.notes);
    printChanges(call, outcome.changes.filter(({ kind }) => verbose || kind !== "unchanged"));
  });
  if (!verbose && unchanged.length > 0) terminal.print(`= ${unchanged.length} unchanged`);

  const checks = await withProgress(terminal, "Checking the installation", () => runDoctor(host, { platform }));
  const broken = isBrokenInstallation(checks);
  const open = checks.filter(({ status }) => verbose || status !== "ok");
  if (open.length > 0) terminal.print();
  // A missing tool or login is the user's next step, and no failure of the installation.
  printChecks(terminal, open.map((check) => broken || check.status === "ok" ? check : { ...check, status: "warn" }));
  if (notes.length > 0) terminal.print(`\n${notes.join("\n")}`);
  if (broken) throw new PabloError("The installation is incomplete", { hint: "Mend what is marked ❌ above." });

  await removeUnusedBuilds(host);
  terminal.print(`\n${terminal.paint("bold", `PABLO ${VERSION} is installed.`)}`);
  if ((await loadConfig(host)).projects.length === 0) terminal.print("Next, in a repository: pablo project:new");
}

function withOrWithout(call: Call, part: string): boolean | undefined {
  const [on, off] = [call.flag(`with-${part}`), call.flag(`without-${part}`)];
  if (on && off) throw new UsageError(`--with-${part} and --without-${part} cannot be used together`);
  return on || off ? on : undefined;
}
