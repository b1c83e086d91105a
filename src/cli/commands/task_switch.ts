import { loadConfig, warnOfBrokenProjects } from "../../config/load_config.ts";
import { buildInbox, splitInbox } from "../../inbox/inbox.ts";
import { PabloError, UsageError } from "../../platform/errors.ts";
import { isDirectory } from "../../platform/files.ts";
import { printable } from "../../platform/printable.ts";
import { chosenTask } from "../chosen_task.ts";
import type { Call } from "../command.ts";
import { answerOf } from "../questions.ts";

export async function run(call: Call): Promise<void> {
  const { host, terminal } = call;
  const isNamed = (call.text("branch") ?? call.text("worktree")) !== undefined;
  const folder = isNamed ? (await chosenTask(call)).task.worktree_path : await pickWorktree(call);
  if (!isDirectory(folder)) throw new PabloError(`Cannot switch: the worktree "${folder}" is missing`);
  // No program can change its shell's folder, so the shell's function names a file to leave it in.
  if (host.env.PABLO_SWITCH_FILE) return Deno.writeTextFileSync(host.env.PABLO_SWITCH_FILE, folder);
  terminal.print(folder);
  throw new PabloError("Cannot change this shell's folder: it lacks PABLO's shell function", {
    hint: "Run pablo system:install in bash, zsh or fish, and open a new terminal. In a script, use task:path.",
  });
}

async function pickWorktree({ host, terminal, text }: Call): Promise<string> {
  const config = await loadConfig(host);
  warnOfBrokenProjects(host, config);
  const { waiting, others } = splitInbox(buildInbox(host, config, { project: text("project") }));
  const rows = [...waiting, ...others];
  if (rows.length === 0) {
    throw new PabloError("There is no task yet", { hint: "Start one with: pablo task:start <issue or description>" });
  }
  if (!terminal.interactive) {
    throw new UsageError("Cannot offer a choice without a terminal", "Name the task: pablo task:switch <task>");
  }
  const options = rows.map(({ entry, cells }) => {
    const project = config.projects.length > 1 ? entry.project : "";
    const status = entry.attention ? `💭 ${entry.attention.reason}` : cells.State;
    const parts = [entry.branch, project, status, cells.Issue, entry.pr ? cells.PR : ""];
    return { value: entry.worktree_path, label: printable(parts.filter(Boolean).join(" · ")).replace(/\s+/g, " ") };
  });
  const { autocomplete } = await import("@clack/prompts");
  return answerOf(
    await autocomplete({
      message: "Switch to",
      options,
      filter: (typed, { label = "" }) =>
        typed.toLowerCase().split(" ").every((word) => label.toLowerCase().includes(word)),
      validate: (value) => value ? undefined : "No task matches",
    }),
  );
}
