import { raw } from "hono/html";
import type { FC } from "hono/jsx";
import { incompleteNotice } from "../../domain/plan_sections.ts";
import { isFinal } from "../../runs/run.ts";
import { type AgentPlan, noPlanError } from "../../tasks/agents/plan.ts";
import { CopyButton } from "../components/controls.tsx";
import { Card, Notice } from "../components/panels.tsx";
import { runPath } from "../links.ts";
import { renderMarkdown } from "../render_markdown.ts";

export const PlanCard: FC<{ plan: AgentPlan | null }> = ({ plan }) => {
  if (plan?.plan) {
    const incomplete = incompleteNotice(plan.missing_sections);
    return (
      <Card
        id="plan"
        title={`Plan by ${plan.agent}`}
        aside={<CopyButton text={plan.plan} label="Copy the plan" showLabel />}
      >
        {incomplete && (
          <div class="card-body">
            <Notice tone="bad">{incomplete}</Notice>
          </div>
        )}
        <article class="plan">{raw(renderMarkdown(plan.plan))}</article>
      </Card>
    );
  }
  return (
    <Card id="plan" title="Plan">
      <div class="card-body">
        <WhyNone plan={plan} />
      </div>
    </Card>
  );
};

const WhyNone: FC<{ plan: AgentPlan | null }> = ({ plan }) => {
  if (!plan) return <p class="muted">No agent has run for this task yet.</p>;
  if (isFinal(plan.status)) {
    return (
      <Notice tone="bad">
        <p>{noPlanError(plan).message}</p>
        {plan.run_id && <a class="link" href={`${runPath(plan.run_id)}#log`}>Read its log</a>}
      </Notice>
    );
  }
  return <p class="loading">{plan.agent} is {plan.status}. Its plan will appear here.</p>;
};

export const RefusedCard: FC<{ denied: AgentPlan["denied"] }> = ({ denied }) => (
  <Card id="refused" title="Refused commands" aside={<span class="detail">The guard stopped these in that run</span>}>
    <ul class="list">
      {denied.map(({ command, reason }) => (
        <li>
          <pre class="block">{command}</pre>
          <Reason reason={reason} />
        </li>
      ))}
    </ul>
  </Card>
);

/** The list of what is allowed was written for the agent, so it is folded away. */
const Reason: FC<{ reason: string }> = ({ reason }) => {
  const [, why = reason, advice] = reason.match(/^(.+?)(Use (?:`[^`]*` with )?one of: .*)$/s) ?? [];
  return (
    <>
      <p class="detail">{why}</p>
      {advice && (
        <details class="detail">
          <summary>What it may run</summary>
          {advice}
        </details>
      )}
    </>
  );
};
