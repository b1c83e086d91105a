import { AGENT_NAMES } from "../../domain/agent_name.ts";
import { UsageError } from "../../platform/errors.ts";
import { runAttached } from "../../platform/program.ts";
import { openWork } from "../../tasks/agents/open_work.ts";
import { holdWorkSession } from "../../tasks/agents/work_sessions.ts";
import { chosenTask } from "../chosen_task.ts";
import type { Call } from "../command.ts";

export async function run(call: Call): Promise<number> {
  const choice = { agent: call.choice("agent", AGENT_NAMES), blank: call.flag("blank") };
  if (choice.agent && choice.blank) throw new UsageError("--blank cannot be combined with --agent");
  const { context, task } = await chosenTask(call);
  using _session = await holdWorkSession(call.host, task);
  const { argv, notes, failureNote, ...start } = await openWork(context, task, choice);
  notes.forEach((note) => call.terminal.note(note));
  const code = await runAttached(call.host, argv, start);
  if (code !== 0 && failureNote) call.terminal.note(failureNote);
  return code;
}
