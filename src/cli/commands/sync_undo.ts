import { shortSha } from "../../git/history.ts";
import { leasePushArguments } from "../../git/push_with_lease.ts";
import { shellQuote } from "../../platform/shell_quote.ts";
import { undoSync } from "../../sync/undo_sync.ts";
import { chosenTask } from "../chosen_task.ts";
import type { Call } from "../command.ts";

export async function run(call: Call): Promise<void> {
  const { terminal } = call;
  const { context, task } = await chosenTask(call);
  const { from, to, pushedTo } = await undoSync(context, task);
  terminal.print(`Moved ${task.branch} from ${shortSha(from)} back to ${shortSha(to)}`);
  if (pushedTo) {
    terminal.print(`${pushedTo} still has the synced branch, with any commits of others that the sync took in.`);
    const push = shellQuote("git", "-C", task.worktree_path, ...leasePushArguments(pushedTo, task.branch));
    terminal.print(`To replace that too: ${push}`);
  } else if (context.project.sync.auto_apply) {
    terminal.print("sync.auto_apply is on, so the next scheduled sync will bring it up to date again.");
  }
}
