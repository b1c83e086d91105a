import { BUILTIN } from "./builtin/about.ts";
import { CLAUDE_CODE } from "./claude_code/about.ts";
import { CODEX } from "./codex/about.ts";
import { COPILOT } from "./copilot/about.ts";
import { GEMINI } from "./gemini/about.ts";
import { OPENCODE } from "./opencode/about.ts";
import type { RuntimeInfo } from "./runtime.ts";
import type { TargetInfo } from "./target.ts";

/** In order of preference; the first is the default. */
export const RUNTIMES = {
  "opencode": OPENCODE,
  "claude-code": CLAUDE_CODE,
  "copilot": COPILOT,
  "codex": CODEX,
  "builtin": BUILTIN,
} as const satisfies Record<string, RuntimeInfo>;

export type RuntimeName = keyof typeof RUNTIMES;

export const RUNTIME_NAMES = Object.keys(RUNTIMES) as [RuntimeName, ...RuntimeName[]];

/** What `pablo compile` writes a repository's files for. */
export const TARGETS = {
  "claude-code": CLAUDE_CODE,
  "opencode": OPENCODE,
  "copilot": COPILOT,
  "codex": CODEX,
  "gemini": GEMINI,
} as const satisfies Record<string, TargetInfo>;

export type TargetName = keyof typeof TARGETS;

export const TARGET_NAMES = Object.keys(TARGETS) as [TargetName, ...TargetName[]];
