import { BUILTIN } from "./builtin/about.ts";
import { CLAUDE_CODE } from "./claude_code/about.ts";
import { COPILOT } from "./copilot/about.ts";
import { OPENCODE } from "./opencode/about.ts";
import type { RuntimeInfo } from "./runtime.ts";

/** In order of preference; the first is the default. */
export const RUNTIMES = {
  "opencode": OPENCODE,
  "claude-code": CLAUDE_CODE,
  "copilot": COPILOT,
  "builtin": BUILTIN,
} as const satisfies Record<string, RuntimeInfo>;

export type RuntimeName = keyof typeof RUNTIMES;

export const RUNTIME_NAMES = Object.keys(RUNTIMES) as [RuntimeName, ...RuntimeName[]];
