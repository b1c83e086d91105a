import type { TrackerName } from "../domain/tracker_name.ts";
import { gitea } from "./gitea/tracker.ts";
import { github } from "./github/tracker.ts";
import { gitlab } from "./gitlab/tracker.ts";
import { jira } from "./jira/tracker.ts";
import { linear } from "./linear/tracker.ts";
import type { Tracker } from "./tracker.ts";

export const TRACKERS: Record<TrackerName, Tracker> = { github, gitlab, gitea, jira, linear };
