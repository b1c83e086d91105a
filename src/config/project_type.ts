export const PROJECT_TYPES = ["work", "open-source", "personal"] as const;

export type ProjectType = typeof PROJECT_TYPES[number];
