import type { TrackerName } from "../domain/tracker_name.ts";
import { github } from "./github/tracker.ts";
import { jira } from "./jira/tracker.ts";
import { linear } from "./linear/tracker.ts";
import type { Tracker } from "./tracker.ts";

export const TRACKERS: Record<TrackerName, Tracker> = { github, jira, linear };
