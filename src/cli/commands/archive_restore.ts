import { readArchive } from "../../backup/read_archive.ts";
import { archivedHost } from "../../backup/layout.ts";
import { type Part, planRestore, restoreFiles } from "../../backup/restore_files.ts";
import { restoreWorktrees } from "../../backup/restore_worktrees.ts";
import { PabloError } from "../../platform/errors.ts";
import { absolutePath } from "../../platform/host.ts";
import { printable } from "../../platform/printable.ts";
import { plural } from "../../platform/wording.ts";
import type { Call } from "../command.ts";
import { answerOf, confirm } from "../questions.ts";

const QUESTIONS: Record<Part, string> = {
  configuration: "Overwrite the configuration here",
  data: "Replace the tasks, logs and statistics here",
};

export async function run(call: Call): Promise<void> {
  const { terminal } = call;
  const host = archivedHost(call.host);
  const archive = await readArchive(absolutePath(host, call.required("file")));
  const plan = planRestore(host, archive);
  const { manifest } = archive;
  for (const { name, branches } of manifest.projects) {
    terminal.print(printable(`${name}: ${plural(branches.length, "task")}`));
  }

  const agreed: Part[] = [];
  for (const part of ["configuration", "data"] as const) {
    const files = plural(plan.replacements[part].length, "file");
    if (plan.replacements[part].length === 0) continue;
    const canAnswer = terminal.interactive || call.flag("yes");
    if (canAnswer && await confirm(call, `${QUESTIONS[part]} (${files})?`)) agreed.push(part);
    else terminal.print(`Kept the ${part} here (${files} differ); --yes replaces it.`);
  }
  const keptIn = await restoreFiles(host, plan, agreed);
  const written = agreed.flatMap((part) => plan.replacements[part]).filter(({ content }) => content).length;
  terminal.print(`Restored ${plural(plan.additions.length + written, "file")} into ${host.paths.root}`);
  if (keptIn) terminal.print(`What was replaced is in ${keptIn}`);
  if (call.flag("skip-worktrees")) return;

  const isWhole = await restoreWorktrees(host, {
    manifest,
    registers: !call.flag("skip-ade") && !call.flag("skip-orca"),
    askCheckout: (project, suggestion) => askCheckout(call, project, suggestion),
    print: terminal.print,
  });
  if (isWhole) return;
  throw new PabloError("The files are restored, but not every worktree", {
    hint: "Mend the causes above and run the command again; what is there already is left alone.",
  });
}

async function askCheckout(call: Call, project: string, suggestion: string): Promise<string> {
  if (call.flag("yes") || !call.terminal.interactive) return suggestion;
  const { text } = await import("@clack/prompts");
  const message = `Where is the checkout of ${project}? A missing one is cloned.`;
  return answerOf(await text({ message, initialValue: suggestion })).trim() || suggestion;
}
