import type { Config } from "../../config/config.ts";
import { loadConfig, warnOfBrokenProjects } from "../../config/load_config.ts";
import type { Project } from "../../config/project.ts";
import { lastSuccess } from "../../dispatch/stamps.ts";
import { watcherStatus } from "../../dispatch/watch/health.ts";
import { PROJECT_TYPES } from "../../domain/project_type.ts";
import { STATE_NAMES } from "../../domain/state_name.ts";
import { buildInbox, projectsMatching } from "../../inbox/inbox.ts";
import { warnOfOrphans } from "../../inbox/warn_of_orphans.ts";
import { formatAge } from "../../platform/clock.ts";
import { EXIT_FAILURE } from "../../platform/errors.ts";
import type { Host } from "../../platform/host.ts";
import type { Call } from "../command.ts";
import { renderInbox } from "../render_inbox.ts";
import { warnOfStaleData } from "../warn_of_stale_data.ts";

export async function run(call: Call): Promise<number> {
  const { host, terminal } = call;
  const config = await loadConfig(host);
  warnOfBrokenProjects(host, config);
  warnOfOrphans(host, config);
  const filter = {
    project: call.text("project"),
    type: call.choice("type", PROJECT_TYPES),
    states: STATE_NAMES.filter((state) => call.list("state").includes(state)),
  };
  const projects = projectsMatching(config, filter);
  let rows = buildInbox(host, config, filter);
  const mode = call.flag("refresh") ? "poll" : call.flag("live") ? "all" : "uncached";
  let isFresh = true;
  if (mode !== "uncached" || rows.some(({ isCached }) => !isCached)) {
    isFresh = await freshen(call, config, projects, mode);
    rows = buildInbox(host, config, filter);
  }
  warnOfStaleData(host, projects);

  if (call.wantsJson) terminal.printJson({ tasks: rows.map(({ entry }) => entry) });
  else if (rows.length === 0) terminal.print("no active tasks");
  else terminal.print(`${terminal.paint("dim", lastPollLine(host, projects))}\n\n${renderInbox(terminal, rows)}`);
  return isFresh || mode === "uncached" ? 0 : EXIT_FAILURE;
}

/** False if anything could not be fetched. Its code is loaded here, since a plain listing does without it. */
async function freshen(
  { host, terminal }: Call,
  config: Config,
  projects: readonly Project[],
  mode: "poll" | "all" | "uncached",
): Promise<boolean> {
  const { freshenProjects } = await import("../../dispatch/on_request.ts");
  const { withProgress } = await import("../with_progress.ts");
  const errors = await withProgress(terminal, "Refreshing", () => freshenProjects(host, config, projects, mode));
  // A failed poll is reported from its health record, below.
  if (mode !== "poll") errors.forEach(host.warn);
  return errors.length === 0;
}

function lastPollLine(host: Host, projects: readonly Project[]): string {
  const latest = Math.max(...projects.map(({ name }) => lastSuccess(host, name, "poll")?.getTime() ?? 0));
  const watching = watcherStatus(host, projects).state === "watching" ? " · watching for changes" : "";
  if (latest <= 0) return watching ? "Watching for changes" : "Not polled yet. To poll now: pablo system:poll";
  const time = new Date(latest);
  return `Last poll: ${formatAge(time, host.now())} (${time.toTimeString().slice(0, 5)})${watching}`;
}
