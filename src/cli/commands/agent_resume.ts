import { AGENT_NAMES } from "../../domain/agent_name.ts";
import { runAttached } from "../../platform/program.ts";
import { resumeSession, runToResume } from "../../tasks/agents/open_session.ts";
import { holdWorkSession } from "../../tasks/agents/work_sessions.ts";
import { chosenTask } from "../chosen_task.ts";
import type { Call } from "../command.ts";

export async function run(call: Call): Promise<number> {
  const { context, task } = await chosenTask(call);
  const { argv, ...start } = await resumeSession(
    context,
    runToResume(call.host, task, call.choice("agent", AGENT_NAMES)),
  );
  using _session = await holdWorkSession(call.host, task);
  return await runAttached(call.host, argv, start);
}
