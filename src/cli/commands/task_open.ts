import { openInBrowser } from "../../dashboard/open_in_browser.ts";
import { wordsOf } from "../../forges/words.ts";
import { PabloError } from "../../platform/errors.ts";
import type { SelectedTask } from "../../tasks/select_task.ts";
import { findPullRequest } from "../../tasks/task_pull_request.ts";
import { chosenTask } from "../chosen_task.ts";
import type { Call } from "../command.ts";

export async function run(call: Call): Promise<void> {
  const chosen = await chosenTask(call);
  const { context, task } = chosen;
  const link = (call.flag("issue") ? null : await pullRequestLink(chosen)) ?? task.issue?.url;
  if (!link) {
    const lack = call.flag("issue") ? "no issue" : `neither an issue nor a ${wordsOf(context.project).request}`;
    throw new PabloError(`Cannot open "${task.branch}": it has ${lack}`);
  }
  // The opener would start any program that a file or another scheme stands for.
  const url = URL.parse(link);
  if (!url || !/^https?:$/.test(url.protocol)) throw new PabloError(`Cannot open "${link}": it is no web address`);
  call.terminal.print(url.href);
  if (!call.flag("print")) openInBrowser(call.host, url.href);
}

/** One may have been opened since the last poll. */
async function pullRequestLink({ context, task }: SelectedTask): Promise<string | undefined> {
  if (task.cached?.pr?.url) return task.cached.pr.url;
  try {
    return (await findPullRequest(context, task))?.url;
  } catch (error) {
    if (!task.issue || !(error instanceof PabloError)) throw error;
    context.host.warn(error.message);
  }
}
