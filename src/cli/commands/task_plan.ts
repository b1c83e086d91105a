import { AGENT_NAMES, RESOLVER } from "../../domain/agent_name.ts";
import { diffLines } from "../../domain/diff_lines.ts";
import { incompleteNotice } from "../../domain/plan_sections.ts";
import { printable } from "../../platform/printable.ts";
import { applyCommand, noPlanError, noRunError, planOf } from "../../tasks/agents/plan.ts";
import { waitForRuns } from "../../tasks/agents/wait_for_runs.ts";
import { dismissDoubt } from "../../tasks/dismiss_doubt.ts";
import { chosenTask } from "../chosen_task.ts";
import type { Call } from "../command.ts";
import { withProgress } from "../with_progress.ts";

const DIFF_STYLES = { header: "bold", hunk: "cyan", added: "green", removed: "red", context: "dim" } as const;

export async function run(call: Call): Promise<void> {
  const { host, terminal } = call;
  const { context, task: chosen } = await chosenTask(call);
  const agent = call.choice("agent", AGENT_NAMES);
  const task = call.flag("wait")
    ? await withProgress(terminal, "Waiting for the task's runs", () => waitForRuns(context, chosen))
    : chosen;
  const result = planOf(host, task, agent);
  if (!result) throw noRunError(task, agent);
  if (call.wantsJson) terminal.printJson(result);
  if (result.agent === RESOLVER && task.resolver_doubt) await dismissDoubt(host, task, task.resolver_doubt);
  if (result.plan === null) throw noPlanError(result);
  if (call.wantsJson) return;
  terminal.write(printable(result.plan));
  const incomplete = incompleteNotice(result.missing_sections);
  if (incomplete) terminal.note(printable(incomplete));
  if (result.patch) {
    terminal.print("\n## Proposed patch\n");
    for (const { kind, text } of diffLines(printable(result.patch))) {
      terminal.print(terminal.paint(DIFF_STYLES[kind], text));
    }
    terminal.note(`Apply it, uncommitted, with: ${applyCommand(result)}`);
  }
  if (result.patch_error) terminal.note(printable(`Its changes could not be saved as a patch: ${result.patch_error}`));
  const refused = result.denied.length;
  if (refused > 0) terminal.note(`The guard refused ${refused} of ${result.agent}'s calls; --format=json lists them.`);
}
