import type { FC } from "hono/jsx";
import type { Run } from "../../runs/run.ts";
import { Card } from "../components/panels.tsx";
import { progressOf } from "../live.ts";

const SHOWN_LINES = 12;

/** Nothing, unless the run is under way and has logged something. */
export const ProgressCard: FC<{ run: Run }> = ({ run }) => {
  const progress = progressOf(run, SHOWN_LINES);
  if (!progress) return null;
  return (
    <Card id={`progress-${run.run_id}`} title={`${run.agent} is working`}>
      <div class="card-body">
        <pre class="block">{progress}</pre>
      </div>
    </Card>
  );
};
