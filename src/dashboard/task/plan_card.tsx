import { raw } from "hono/html";
import type { FC } from "hono/jsx";
import { isFinal } from "../../runs/run.ts";
import { type AgentPlan, noPlanError } from "../../tasks/agents/plan.ts";
import { CopyButton } from "../components/controls.tsx";
import { Card, ErrorNotice } from "../components/panels.tsx";
import { renderMarkdown } from "../render_markdown.ts";

export const PlanCard: FC<{ plan: AgentPlan | null }> = ({ plan }) => {
  if (plan?.plan) {
    return (
      <Card
        id="plan"
        title={`Plan by ${plan.agent}`}
        aside={<CopyButton text={plan.plan} label="Copy the plan" showLabel />}
      >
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
  if (isFinal(plan.status)) return <ErrorNotice error={noPlanError(plan)} />;
  return <p class="loading">{plan.agent} is {plan.status}. Its plan will appear here.</p>;
};

export const RefusedCard: FC<{ denied: AgentPlan["denied"] }> = ({ denied }) => (
  <Card id="refused" title="Refused commands" aside={<span class="detail">The guard stopped these in that run</span>}>
    <ul class="list">
      {denied.map(({ command, reason }) => (
        <li>
          <pre class="block">{command}</pre>
          <p class="detail">{reason}</p>
        </li>
      ))}
    </ul>
  </Card>
);
