import { github } from "./github/tracker.ts";
import { jira } from "./jira/tracker.ts";
import { linear } from "./linear/tracker.ts";
import type { Tracker } from "./tracker.ts";
import type { TrackerName } from "./tracker_name.ts";

export const TRACKERS: Record<TrackerName, Tracker> = { github, jira, linear };
