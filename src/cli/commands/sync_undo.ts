import { shortSha } from "../../git/history.ts";
import { nameCommits } from "../../git/left_out.ts";
import { leasePushArguments } from "../../git/push_with_lease.ts";
import { shellQuote } from "../../platform/shell_quote.ts";
import { undoSync } from "../../sync/undo_sync.ts";
import { chosenTask } from "../chosen_task.ts";
import type { Call } from "../command.ts";

export async function run(call: Call): Promise<void> {
  const { terminal } = call;
  const { context, task } = await chosenTask(call);
  const { from, to, pushedTo, givenBack } = await undoSync(context, task);
  terminal.print(`Moved ${task.branch} from ${shortSha(from)} back to ${shortSha(to)}`);
  if (pushedTo) {
    terminal.print(`${pushedTo} still has the synced branch.`);
    const push = shellQuote("git", "-C", task.worktree_path, ...leasePushArguments(pushedTo, task.branch));
    terminal.print(`To replace that too: ${push}`);
    if (givenBack.length > 0) {
      const pick = shellQuote(
        "git",
        "-C",
        task.worktree_path,
        "cherry-pick",
        ...givenBack.map(({ sha }) => shortSha(sha)),
      );
      call.host.warn(
        `Your next push would remove ${nameCommits(givenBack)} from ${pushedTo}. To keep that work: ${pick}`,
      );
    }
  } else if (context.project.sync.auto_apply) {
    terminal.print("sync.auto_apply is on, so the next scheduled sync will bring it up to date again.");
  }
}
