import { AGENT_NAMES, isWriter, LAUNCH_NAMES } from "../../domain/agent_name.ts";
import { PabloError } from "../../platform/errors.ts";
import { readRun } from "../../runs/run_store.ts";
import { applyRunPatch } from "../../tasks/agents/apply_run_patch.ts";
import { planOf } from "../../tasks/agents/plan.ts";
import { relaunch } from "../../tasks/agents/relaunch.ts";
import { stopRuns } from "../../tasks/agents/stop_runs.ts";
import { liveRunsOf } from "../../tasks/task_runs.ts";
import { confirmed, describeLaunched, Outcome } from "./action.tsx";

export const RELAUNCH = confirmed("relaunch", {
  explain: ({ task }, { query }) =>
    `This starts ${query.only ?? `what ${task.state} launches`} again. Earlier runs keep their plans and logs.`,
  async perform({ context, task }, visit) {
    const { only } = visit.query;
    const agent = LAUNCH_NAMES.find((name) => name === only && !isWriter(name));
    if (only !== undefined && !agent) throw new PabloError(`Cannot relaunch "${only}": it is no analyst or script`);
    const launched = await relaunch(context, task, agent);
    return <Outcome visit={visit} task={task} title="Relaunched" says={describeLaunched(launched).trim()} />;
  },
});

export const STOP = confirmed("stop", {
  explain({ task }, { host }) {
    const live = liveRunsOf(host, task).map(({ agent, status }) => `${agent} (${status})`);
    return live.length > 0 ? `This stops ${live.join(" and ")}. The task keeps its state.` : "Nothing is running.";
  },
  async perform({ context, task }, visit) {
    const runs = liveRunsOf(visit.host, task);
    if (runs.length === 0) {
      return <Outcome visit={visit} task={task} title="Nothing to stop" says="Nothing is running." tone="info" />;
    }
    await stopRuns(context, task, runs);
    // One may have ended by itself meanwhile.
    const ends = runs.map(({ agent, run_id: id }) =>
      `${agent} ${(id && readRun(visit.host, id)?.status) || "stopped"}.`
    );
    return <Outcome visit={visit} task={task} title="Stopped" says={ends.join(" ")} />;
  },
});

export const APPLY = confirmed("apply", {
  explain: () => "This changes the files in the task's worktree, all of them or none. Nothing is staged or committed.",
  async perform({ context, task }, visit) {
    const agent = AGENT_NAMES.find((name) => name === visit.query.agent);
    if (planOf(visit.host, task, agent)?.run_id !== visit.query.run) {
      throw new PabloError("Nothing was changed: a newer run has replaced that patch", {
        hint: "Read the new one first.",
      });
    }
    const { files } = await applyRunPatch(context, task, agent);
    return (
      <Outcome
        visit={visit}
        task={task}
        title="Patch applied"
        says="These files changed. Nothing is staged or committed."
      >
        <ul>
          {files.map((file) => (
            <li>
              <code>{file}</code>
            </li>
          ))}
        </ul>
      </Outcome>
    );
  },
});
