import type { FC } from "hono/jsx";
import { isScript } from "../../domain/agent_name.ts";
import { lastLines } from "../../platform/file_tail.ts";
import type { Host } from "../../platform/host.ts";
import { printable } from "../../platform/printable.ts";
import type { Run } from "../../runs/run.ts";
import { readPatch } from "../../runs/run_patch.ts";
import { readPlan, readRun } from "../../runs/run_store.ts";
import type { AgentPlan } from "../../tasks/agents/plan.ts";
import { Layout } from "../components/layout.tsx";
import { Card, Notice } from "../components/panels.tsx";
import { Time } from "../components/time.tsx";
import { toneOf } from "../components/tone.ts";
import { runPath, taskPath } from "../links.ts";
import { PatchCard } from "../task/patch_card.tsx";
import { PlanCard, RefusedCard } from "../task/plan_card.tsx";
import { figuresOf } from "../task/runs_card.tsx";
import { NotFoundError, type Visit } from "../visit.ts";

const SHOWN_LINES = 300;

/** Turns an id from an address into a run, before it gets anywhere near a path. */
export function requireRun(host: Host, runId: string): Run {
  const run = /^[\w-]{1,100}$/.test(runId) ? readRun(host, runId) : null;
  if (!run) throw new NotFoundError(`There is no run "${runId}"`, { hint: "It may have been pruned." });
  return run;
}

export const RunPage: FC<{ visit: Visit; runId: string }> = ({ visit: { host }, runId }) => {
  const run = requireRun(host, runId);
  const { agent, status } = run;
  const text = status === "succeeded" ? readPlan(host, runId) : null;
  const plan: AgentPlan | null = text === null || isScript(agent)
    ? null
    : { ...run, agent, plan: text, missing_sections: run.missing_sections ?? [], ...readPatch(host, runId) };
  const log = run.log ? printable(lastLines(run.log, SHOWN_LINES).join("\n")) : "";
  return (
    <Layout title={`${agent} on ${run.branch}`} section="board" live>
      <div class="heading" id="heading">
        <div class="stack tight">
          <p class="muted">{run.project} · {run.branch}</p>
          <h1>{agent}</h1>
          <div class="inline facts">
            <span class={`badge ${toneOf(status)}`}>{status}</span>
            <span class="muted">
              <Time at={run.started_at ?? run.created_at} />
              {figuresOf(run, host.now()).map((figure) => ` · ${figure}`)}
            </span>
          </div>
        </div>
        <a class="button" href={taskPath(run)}>Open the task</a>
      </div>
      {run.error && (
        <Notice tone="bad">
          <p>{run.error}</p>
        </Notice>
      )}
      {plan && <PlanCard plan={plan} />}
      <PatchCard plan={plan} />
      {run.denied.length > 0 && <RefusedCard denied={run.denied} />}
      <Card
        id="log"
        title="End of the log"
        aside={log && <a class="link" href={`${runPath(runId)}/log`}>The whole log</a>}
      >
        <div class="card-body">
          {log ? <pre class="block">{log}</pre> : <p class="muted">This run has no log.</p>}
        </div>
      </Card>
    </Layout>
  );
};
