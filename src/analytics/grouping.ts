export const GROUPINGS = ["agent", "project", "model", "task"] as const;

export type Grouping = typeof GROUPINGS[number];
