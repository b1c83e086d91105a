import { formatAge } from "../../platform/clock.ts";
import { UsageError } from "../../platform/errors.ts";
import { printable } from "../../platform/printable.ts";
import { describeReports } from "../../sync/describe_reports.ts";
import { SYNC_ACTIONS, type SyncAction } from "../../sync/report.ts";
import { readLastSync, readSyncHistory, type SyncLog } from "../../sync/sync_log.ts";
import { chosenProjects } from "../chosen_projects.ts";
import type { Call } from "../command.ts";

export async function run(call: Call): Promise<void> {
  const { host, terminal } = call;
  const filter = { limit: call.integer("limit", { min: 1 }), only: call.list("only").map(actionNamed) };
  if (!call.flag("history") && (filter.limit !== undefined || filter.only.length > 0)) {
    throw new UsageError("--limit and --only go with --history");
  }
  const { projects } = await chosenProjects(call);
  const logs: SyncLog[] = call.flag("history")
    ? projects.flatMap(({ name }) => readSyncHistory(host, name, filter))
      .sort((a, b) => Date.parse(b.timestamp) - Date.parse(a.timestamp)).slice(0, filter.limit)
    : projects.flatMap(({ name }) => readLastSync(host, name) ?? []);
  if (call.wantsJson) return terminal.printJson({ logs });
  if (logs.length === 0) {
    terminal.print(filter.only.length > 0 ? "No sync matches." : "No sync has run yet. Start one with: pablo sync:run");
  }
  for (const { project, strategy, timestamp, reports, apply } of logs) {
    const manner = `${strategy}${apply === false ? ", report only" : ""}`;
    terminal.print(
      terminal.paint("bold", printable(`${project} (${manner}) ${timestamp}, ${formatAge(timestamp, host.now())}`)),
    );
    for (const line of describeReports(project, reports)) terminal.print(printable(line));
  }
}

function actionNamed(name: string): SyncAction {
  const action = SYNC_ACTIONS.find((known) => known === name);
  if (action) return action;
  throw new UsageError(
    `Cannot filter by "${name}": it is not a sync action`,
    `Choose from: ${SYNC_ACTIONS.join(", ")}`,
  );
}
