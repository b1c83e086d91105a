import { FORGE_NAMES } from "./forge_name.ts";

export const TRACKER_NAMES = [...FORGE_NAMES, "jira", "linear"] as const;

export type TrackerName = typeof TRACKER_NAMES[number];
