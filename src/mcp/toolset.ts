/** Each of the first three holds the tools of the one before it. `channel` has none. */
export const TOOLSETS = ["minimal", "curated", "full", "channel"] as const;

export type Toolset = typeof TOOLSETS[number];

export const DEFAULT_TOOLSET: Toolset = "curated";
