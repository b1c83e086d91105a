import type { FC } from "hono/jsx";
import { describeEntry, describeTotals } from "../../analytics/describe_history.ts";
import type { HistoryEntry, TaskHistory } from "../../analytics/task_history.ts";
import { Card } from "./panels.tsx";
import { Time } from "./time.tsx";
import { type Tone, toneOf } from "./tone.ts";

export const Timeline: FC<{ history: TaskHistory }> = ({ history }) => (
  <Card title="Timeline">
    <div class="card-body">
      {history.entries.length === 0
        ? <p class="muted">Nothing has been logged for this task yet.</p>
        : <ol class="timeline">{history.entries.map((entry) => <Entry entry={entry} />)}</ol>}
    </div>
    {history.totals.runs > 0 && (
      <ul class="list">
        <li class="detail">Total: {describeTotals(history)}</li>
      </ul>
    )}
  </Card>
);

const Entry: FC<{ entry: HistoryEntry }> = ({ entry }) => {
  const { title, duration, detail } = describeEntry(entry);
  return (
    <li class={toneOfEntry(entry)}>
      <div class="spread">
        <strong>{title}</strong>
        <span class="detail">{duration}</span>
      </div>
      <p class="detail">
        <Time at={entry.ts} />
        {detail && ` · ${detail}`}
      </p>
    </li>
  );
};

function toneOfEntry(entry: HistoryEntry): Tone {
  if (entry.event === "state_entered") return toneOf(entry.to);
  if (entry.event === "agent_run_finished") return toneOf(entry.status);
  return entry.event === "task_closed" && !entry.merged ? "neutral" : "accent";
}
