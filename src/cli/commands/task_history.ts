import { describeEntry, describeTotals } from "../../analytics/describe_history.ts";
import { describeSkipped } from "../../analytics/read_log.ts";
import { onlyTask, selectLog } from "../../analytics/select_log.ts";
import { taskHistory } from "../../analytics/task_history.ts";
import { loadConfig } from "../../config/load_config.ts";
import { printable } from "../../platform/printable.ts";
import { branchMeant } from "../branch_meant.ts";
import type { Call } from "../command.ts";
import { type Column, renderTable } from "../table.ts";

const COLUMNS: Column[] = [
  { title: "Time (UTC)" },
  { title: "Event" },
  { title: "Lasted", alignRight: true },
  { title: "Detail", minWidth: 16 },
];

export async function run(call: Call): Promise<void> {
  const { host, terminal } = call;
  const config = await loadConfig(host);
  const { branch, project } = await branchMeant(call, config);
  const log = selectLog(host, config, { branch, project });
  if (log.skipped > 0) host.warn(describeSkipped(log.skipped));
  const history = taskHistory(onlyTask(log, branch));
  if (call.wantsJson) return terminal.printJson(history);

  const rows = history.entries.map((entry) => {
    const { title, duration, detail } = describeEntry(entry);
    return { cells: [new Date(entry.ts).toISOString().slice(0, 16).replace("T", " "), title, duration, detail] };
  });
  terminal.print(terminal.paint("cyan", printable(`${history.project}/${branch}`)));
  terminal.print(renderTable(terminal, COLUMNS, rows));
  terminal.print(`\nTotal: ${describeTotals(history)}`);
}
