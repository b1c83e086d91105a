import type { FC } from "hono/jsx";
import { diffLines } from "../../domain/diff_lines.ts";
import { type AgentPlan, applyCommand } from "../../tasks/agents/plan.ts";
import { ActionButton } from "../components/action_button.tsx";
import { Command } from "../components/controls.tsx";
import { Card, Notice } from "../components/panels.tsx";

const SHOWN_LINES = 2000;

export const ApplyButton: FC<{ plan: AgentPlan | null }> = ({ plan }) =>
  plan?.patch ? <ActionButton name="apply" task={plan} options={{ agent: plan.agent, run: plan.run_id }} /> : null;

/** Only the latest patch of an open task's agent can be applied. */
export const PatchCard: FC<{ plan: AgentPlan | null; canApply?: boolean }> = ({ plan, canApply }) => {
  if (plan?.patch_error) {
    return <Notice tone="bad">Its changes could not be saved as a patch: {plan.patch_error}</Notice>;
  }
  if (!plan?.patch) return null;
  const lines = diffLines(plan.patch);
  return (
    <Card
      id="patch"
      title="Proposed patch"
      aside={<span class="detail">What {plan.agent} changed in its sandbox</span>}
    >
      <div class="card-body">
        <pre class="block diff">
          {lines.slice(0, SHOWN_LINES).map(({ kind, text }) => <span class={`diff-${kind}`}>{`${text}\n`}</span>)}
        </pre>
        {lines.length > SHOWN_LINES && (
          <p class="detail">{lines.length - SHOWN_LINES} more lines are left out. pablo task:plan prints them all.</p>
        )}
        {canApply && (
          <div class="inline">
            <ApplyButton plan={plan} />
            <Command text={applyCommand(plan)} />
          </div>
        )}
      </div>
    </Card>
  );
};
