export const TRACKER_NAMES = ["github", "jira", "linear"] as const;

export type TrackerName = typeof TRACKER_NAMES[number];
