import type { TrackerName } from "../domain/tracker_name.ts";
import type { ToolProbe } from "../platform/tool_probe.ts";
import { atlassianProbe } from "./jira/probe.ts";
import { linearProbe } from "./linear/probe.ts";

/** The tool that each tracker needs besides the forge's, given a project's checkout. */
export const TRACKER_PROBES: Partial<Record<TrackerName, (repoPath: string) => ToolProbe>> = {
  jira: () => atlassianProbe("jira"),
  linear: linearProbe,
};

export const CONFLUENCE_PROBE = atlassianProbe("confluence");
