/** A runtime's tool call in PABLO's own terms. Paths may be relative to the scope's `cwd`. */
export type ToolCall =
  | { action: "shell"; command: string }
  | { action: "read" | "grep" | "glob" | "edit"; paths: string[] }
  | { action: "webfetch"; url: string }
  /**
   * For a search the name is its query, and for an MCP tool it is `server/tool`. Where a program blurs that boundary,
   * the last rule that matches any reading decides.
   */
  | { action: "skill" | "websearch" | "subagent" | "mcp"; name: string; otherReadings?: string[] }
  /** A tool that PABLO does not know, which no rule can allow. */
  | { action: "other"; tool: string };

/** Read-only questions about the disk. They are passed in, which keeps the guard itself pure. */
export interface FileView {
  /** Resolves links in the part of an absolute path that exists. */
  realPath(path: string): string;
  /** The names in a folder; none if it is not one. */
  list(folder: string): string[];
}

/** Where a call happens. Every path is absolute. */
export interface Scope {
  cwd: string;
  worktree: string;
  /** The worktree's own folder in its repository, where a rebase or merge keeps its state. */
  gitFolder?: string;
  /** Also readable: the worktree's repository and the runtime's saved tool output. */
  readable: string[];
  home: string | null;
  /** The only branch and remote that a profile which may push can push to. Null: nothing can be pushed. */
  push: { remote: string; branch: string } | null;
  files: FileView;
  /** As on macOS, where some options are read otherwise than GNU reads them. */
  hasBsdTools?: boolean;
  /** For an agent of the repository's own: its compiled files are closed to it, and a user may be there to ask. */
  isRepositoryAgent?: boolean;
  /** Present when a command may move to another worktree: gives that one's scope, or null if the folder is in none. */
  scopeAt?(folder: string): Scope | null;
}

/**
 * A refusal's reason says why, and what to run instead. With `asks`, the rules leave the call to the program's own
 * prompt; where there is nobody to ask, that is a refusal like any other.
 */
export type GuardVerdict = { allowed: true; reason: string } | { allowed: false; reason: string; asks?: true };

export interface Refusal {
  command: string;
  reason: string;
}
