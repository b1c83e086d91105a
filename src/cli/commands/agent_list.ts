import { formatDuration } from "../../analytics/figures.ts";
import { loadConfig } from "../../config/load_config.ts";
import { listLiveRuns } from "../../tasks/agents/live_runs.ts";
import type { Call } from "../command.ts";
import { type Column, renderTable } from "../table.ts";

const COLUMNS: readonly Column[] = [
  { title: "Project", dropOrder: 1 },
  { title: "Task", minWidth: 16 },
  { title: "Agent" },
  { title: "Status" },
  { title: "Where", dropOrder: 2 },
  { title: "Runtime", dropOrder: 3 },
  { title: "Elapsed", alignRight: true },
];

export async function run({ host, terminal, text, wantsJson }: Call): Promise<void> {
  const name = text("project");
  const runs = listLiveRuns(host, name === undefined ? undefined : (await loadConfig(host)).project(name).name);
  if (wantsJson) return terminal.printJson({ runs });
  if (runs.length === 0) return terminal.print("no queued or running agents");
  const rows = runs.map(({ project, branch, agent, status, ade, runtime, elapsed_s: elapsed }) => ({
    cells: [project, branch, agent, status, ade ?? "-", runtime ?? "-", formatDuration(elapsed)],
  }));
  terminal.print(renderTable(terminal, COLUMNS, rows));
}
