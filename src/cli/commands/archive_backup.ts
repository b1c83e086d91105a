import { createBackup } from "../../backup/create_backup.ts";
import { plural } from "../../platform/wording.ts";
import type { Call } from "../command.ts";
import { withProgress } from "../with_progress.ts";

export async function run({ host, terminal, text }: Call): Promise<void> {
  const { path, manifest } = await withProgress(terminal, "Backing up", () => createBackup(host, text("destination")));
  const tasks = manifest.projects.flatMap(({ branches }) => branches).length;
  terminal.print(`Saved ${plural(manifest.projects.length, "project")} and ${plural(tasks, "task")} in ${path}`);
  if (tasks > 0) terminal.note("Worktrees are not in it. A restore recreates them from what is pushed.");
}
