/** Each holds the tools of the one before it. */
export const NESTED_TOOLSETS = ["minimal", "curated", "full"] as const;

/** `channel` has no tools. */
export const TOOLSETS = [...NESTED_TOOLSETS, "channel"] as const;

export type NestedToolset = typeof NESTED_TOOLSETS[number];

export type Toolset = typeof TOOLSETS[number];

export const DEFAULT_TOOLSET: Toolset = "curated";
