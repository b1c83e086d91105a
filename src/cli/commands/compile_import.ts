import { importRepository } from "../../compiler/import/import_repository.ts";
import { describeProblem } from "../../compiler/repository/problem.ts";
import { requireTop } from "../../compiler/repository/top.ts";
import { PabloError } from "../../platform/errors.ts";
import { printable } from "../../platform/printable.ts";
import { plural } from "../../platform/wording.ts";
import { TARGET_NAMES } from "../../runtimes/registry.ts";
import type { Call } from "../command.ts";

export async function run(call: Call): Promise<void> {
  const { host, terminal } = call;
  const dryRun = call.flag("dry-run");
  const options = { dryRun, targets: TARGET_NAMES.filter((name) => call.list("targets").includes(name)) };
  const { sources, targets, skipped, leftAlone } = await importRepository(host, requireTop(host), options);

  for (const { path, from, notes } of sources) {
    terminal.print(printable(`+ ${path}, from ${from.join(" and ")}`));
    for (const note of notes) terminal.print(terminal.paint("dim", printable(`    ${note}`)));
  }
  if (skipped > 0) terminal.print(`= ${plural(skipped, "file")} that PABLO generated or imported before`);
  const summary = `${plural(sources.length, "source")}, for ${targets.join(", ")}.`;
  if (sources.length === 0) terminal.print("Nothing was imported.");
  else terminal.print(dryRun ? `Would write ${summary} Nothing was changed.` : `Wrote ${summary} Next: pablo compile`);
  if (leftAlone.length === 0) return;
  const lines = leftAlone.map(describeProblem).join("\n");
  throw new PabloError(printable(`Cannot import ${plural(leftAlone.length, "file")}:\n${lines}`), {
    hint: "They are left as they are, and pablo compile will not touch them.",
  });
}
