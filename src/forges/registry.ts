import type { ForgeInfo } from "./forge.ts";

/** By the value of `repo.forge`. */
export const FORGES = {
  github: { label: "GitHub", load: async () => (await import("./github/forge.ts")).github },
} as const satisfies Record<string, ForgeInfo>;

export type ForgeName = keyof typeof FORGES;

export const FORGE_NAMES = Object.keys(FORGES) as [ForgeName, ...ForgeName[]];
