import type { FC } from "hono/jsx";
import { formatCost, formatCount, formatDuration } from "../../analytics/figures.ts";
import { isScript } from "../../domain/agent_name.ts";
import { totalTokens } from "../../domain/usage.ts";
import { secondsBetween } from "../../platform/clock.ts";
import { ownResumeCommand, resumeCommand } from "../../runs/resume_command.ts";
import { isFinal, type Run } from "../../runs/run.ts";
import { Command } from "../components/controls.tsx";
import { Card } from "../components/panels.tsx";
import { Time } from "../components/time.tsx";
import { toneOf } from "../components/tone.ts";
import { runPath } from "../links.ts";

/** Takes the runs oldest first, and shows the newest first. */
export const RunsCard: FC<{ runs: readonly Run[]; now: Date; canResume?: boolean }> = ({ runs, now, canResume }) => (
  <Card id="runs" title="Runs">
    <ul class="list">
      {runs.toReversed().map((run) => {
        const resume = canResume && resumeOf(run, runs);
        return (
          <li>
            <div class="spread">
              <h3>{run.agent}</h3>
              <span class={`badge ${toneOf(run.status)}`}>{run.status}</span>
            </div>
            <p class="detail">
              <Time at={run.started_at ?? run.created_at} />
              {figuresOf(run, now).map((figure) => ` · ${figure}`)}
            </p>
            <a class="link" href={runPath(run.run_id)}>
              {run.status === "succeeded" && !isScript(run.agent) ? "Plan and log" : "Log"}
            </a>
            {run.error && <p class="reason bad">{run.error}</p>}
            {resume && <Command text={resume} />}
          </li>
        );
      })}
    </ul>
  </Card>
);

export function figuresOf({ status, started_at: start, finished_at, usage, cost }: Run, now: Date): string[] {
  const end = isFinal(status) ? finished_at : now;
  const tokens = usage && totalTokens(usage);
  return [
    start && end && formatDuration(secondsBetween(start, end)),
    tokens !== null && `${formatCount(tokens)} tokens`,
    cost !== null && formatCost(cost),
  ].filter((figure) => typeof figure === "string");
}

/** `agent:resume` reopens an agent's latest run; only the runtime itself can reopen an earlier one. */
function resumeOf(run: Run, runs: readonly Run[]): string | null {
  if (!run.handle) return null;
  return runs.findLast(({ agent }) => agent === run.agent) === run ? resumeCommand(run) : ownResumeCommand(run.handle);
}
