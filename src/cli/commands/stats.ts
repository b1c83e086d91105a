import { agentStats } from "../../analytics/agent_stats.ts";
import { breakdown } from "../../analytics/breakdown.ts";
import { breakdownCsv } from "../../analytics/breakdown_csv.ts";
import { GROUPINGS } from "../../analytics/grouping.ts";
import { describeSkipped } from "../../analytics/read_log.ts";
import { selectLog } from "../../analytics/select_log.ts";
import { stateStats } from "../../analytics/state_stats.ts";
import { AGENT_FIGURES, type Figure, groupFigures, STATE_FIGURES, TASK_FIGURES } from "../../analytics/tables.ts";
import { taskStats } from "../../analytics/task_stats.ts";
import { loadConfig } from "../../config/load_config.ts";
import { PROJECT_TYPES } from "../../domain/project_type.ts";
import type { Call } from "../command.ts";
import { renderTable } from "../table.ts";
import type { Terminal } from "../terminal.ts";

export async function run(call: Call): Promise<void> {
  const { host, terminal } = call;
  const days = call.integer("days") ?? 30;
  const limit = (call.integer("limit") ?? 20) || Infinity;
  const wantsCsv = call.text("format") === "csv";
  const by = call.choice("by", GROUPINGS) ?? (wantsCsv ? "agent" : undefined);
  const filters = {
    project: call.text("project"),
    type: call.choice("type", PROJECT_TYPES),
    agent: call.text("agent"),
  };
  const log = selectLog(host, await loadConfig(host), { days, ...filters });
  if (log.skipped > 0) host.warn(describeSkipped(log.skipped));
  const period = days === 0 ? "all time" : days === 1 ? "last 24 hours" : `last ${days} days`;

  if (by) {
    const all = breakdown(log.tasks, by);
    const groups = all.slice(0, limit);
    if (wantsCsv) terminal.write(breakdownCsv(by, groups));
    else if (call.wantsJson) terminal.printJson({ days, by, groups });
    else terminal.print(section(terminal, `Runs by ${by} (${period})`, groupFigures(by), groups));
    if (groups.length < all.length) terminal.note(`Showing ${limit} of ${all.length}; --limit 0 shows all`);
    return;
  }
  const [tasks, agents, states] = [taskStats(log.tasks), agentStats(log.tasks), stateStats(log.tasks)];
  if (call.wantsJson) return terminal.printJson({ days, tasks, agents, states });
  if (log.tasks.length === 0) return terminal.print(`no activity (${period})`);
  terminal.print([
    section(terminal, `Tasks (${period})`, TASK_FIGURES, tasks),
    section(terminal, "Agents", AGENT_FIGURES, agents),
    section(terminal, "States", STATE_FIGURES, states),
  ].join("\n\n"));
}

function section<T>(terminal: Terminal, title: string, figures: readonly Figure<T>[], rows: readonly T[]): string {
  const columns = figures.map(({ title, dropOrder }, index) =>
    index === 0 ? { title, minWidth: 16 } : { title, dropOrder, alignRight: true }
  );
  const body = rows.map((row) => ({ cells: figures.map((figure) => figure.cell(row)) }));
  return `${terminal.paint("cyan", title)}\n${body.length > 0 ? renderTable(terminal, columns, body) : "none"}`;
}
