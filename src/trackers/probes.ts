import type { TrackerName } from "../domain/tracker_name.ts";
import type { ToolProbe } from "../platform/tool_probe.ts";
import { atlassianProbe } from "./jira/probe.ts";
import { linearProbe } from "./linear/probe.ts";

/** The tool that each tracker needs besides gh, given a project's checkout. */
export const TRACKER_PROBES: Record<TrackerName, (repoPath: string) => ToolProbe | null> = {
  github: () => null,
  jira: () => atlassianProbe("jira"),
  linear: linearProbe,
};

export const CONFLUENCE_PROBE = atlassianProbe("confluence");
