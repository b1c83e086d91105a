import type { FC } from "hono/jsx";
import { issueReference } from "../../domain/issue_reference.ts";
import type { InboxRow } from "../../inbox/inbox.ts";
import { describeStack, inStackOrder } from "../../inbox/stacks.ts";
import type { Run } from "../../runs/run.ts";
import type { AgentPlan } from "../../tasks/agents/plan.ts";
import { ActionButton } from "../components/action_button.tsx";
import { OutsideLink } from "../components/controls.tsx";
import { NextStep } from "../components/next_step.tsx";
import { elementIdOf, StateBadge, TaskMenu, titleOf } from "../components/task_parts.tsx";
import { taskPath } from "../links.ts";
import { progressOf } from "../live.ts";
import { ApplyButton } from "../task/patch_card.tsx";

const COLUMNS = ["Task", "State", "PR", "Tracker", "Agents", "Since"];

const DEEPEST_INDENT = 3;

interface RowFacts {
  runs: readonly Run[];
  planOf(row: InboxRow): AgentPlan | null;
}

export const TaskTable: FC<{ rows: readonly InboxRow[] } & RowFacts> = ({ rows, ...facts }) => (
  <table class="tasks">
    <thead>
      <tr>
        {COLUMNS.map((title) => <th scope="col">{title}</th>)}
        <th scope="col">
          <span class="unseen">Actions</span>
        </th>
      </tr>
    </thead>
    {inStackOrder(rows).map((placed) => <TaskRows {...placed} {...facts} />)}
  </table>
);

const TaskRows: FC<{ row: InboxRow; depth: number } & RowFacts> = ({ row, depth, runs, planOf }) => {
  const { entry, cells } = row;
  const { attention, agents } = entry;
  const run = runs.findLast(({ project, branch }) => project === entry.project && branch === entry.branch);
  const progress = run && progressOf(run, 1);
  // On a narrow screen such a cell is left out.
  const noneIf = (isEmpty: boolean): string | undefined => isEmpty ? "none" : undefined;
  return (
    <tbody id={elementIdOf(entry)} data-depth={depth > 0 ? Math.min(depth, DEEPEST_INDENT) : undefined}>
      <tr>
        <th scope="row">
          <a class="title" href={taskPath(entry)}>{titleOf(row)}</a>
          <p class="detail">{cells.Project} · {cells.Task}</p>
          {entry.stack && <p class="stacked">{describeStack(entry.stack)}</p>}
          {entry.close_blocked && !attention && <p class="detail">Not closed yet: {entry.close_blocked}</p>}
          {progress && <p class="latest-step">{run.agent}: {progress}</p>}
        </th>
        <td>
          <StateBadge entry={entry} />
        </td>
        <td class={noneIf(!entry.pr)}>
          <OutsideLink url={entry.pr?.url}>{cells.PR}</OutsideLink>
        </td>
        <td class={noneIf(!entry.issue)}>
          <OutsideLink url={entry.issue?.url}>
            {entry.issue ? entry.tracker_status ?? issueReference(entry.issue) : cells.Tracker}
          </OutsideLink>
        </td>
        <td class={noneIf(agents.total === 0)} title={describeAgents(row)}>
          {cells.Activity}
          {run && (
            <>
              <ActionButton name="stop" task={entry} />
            </>
          )}
        </td>
        <td class="since">
          <time datetime={entry.state_entered_at}>{cells.Since}</time>
        </td>
        <td class="actions">
          <TaskMenu entry={entry} class="button small quiet" />
        </td>
      </tr>
      {attention && (
        <tr class="attention">
          <td colspan={COLUMNS.length + 1}>
            <div class="inline">
              <a class={`reason ${agents.failed > 0 ? "bad" : "accent"}`} href={taskPath(entry)}>
                {attention.reason} →
              </a>
              {attention.command.startsWith("pablo task:plan ") && <ApplyButton plan={planOf(row)} />}
              <NextStep entry={entry} command={attention.command} />
            </div>
          </td>
        </tr>
      )}
    </tbody>
  );
};

function describeAgents({ entry: { agents: { total, ...kinds } } }: InboxRow): string {
  const parts = Object.entries(kinds).filter(([, count]) => count).map(([kind, count]) => `${count} ${kind}`);
  return total === 0 ? "No agent is active" : `${total} in all: ${parts.join(", ")}`;
}
