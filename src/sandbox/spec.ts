import { join } from "node:path";
import { writeFileAtomically } from "../platform/atomic_file.ts";
import { PabloError } from "../platform/errors.ts";
import { formatJson, readJson } from "../platform/files.ts";

export const SANDBOX_CHOICES = ["auto", "on", "off"] as const;

/** An analyst gets a throw-away view. A writer gets the real worktree, and a git folder that it can only read. */
export type SandboxMode = "analyst" | "writer";

/** Bubblewrap on overlays; bubblewrap on copies, where overlays fail; or macOS's sandbox-exec on copies. */
export type SandboxKind = "overlay" | "copy" | "seatbelt";

/** All that a command needs, settled when the run starts. Every path is absolute. */
export interface SandboxSpec {
  mode: SandboxMode;
  kind: SandboxKind;
  program: string;
  /** Holds the layers and the lock. Commands write below it, so PABLO runs nothing that it finds there. */
  folder: string;
  home: string;
  worktree: string;
  /** The repository's git folder, and the worktree's own folder in it. */
  git: { common: string; own: string };
  toolchains: string[];
  readOnly: string[];
  /** In the worktree: what a writer's commands may not change, because git runs it outside. */
  frozen: string[];
  /** What only root may read, when the user is root. */
  rootOnly: string[];
  /** Patterns of the files that the agent's rules keep it from reading. */
  unreadable: string[];
  /** In the worktree: credential files that the project lets in. */
  revealed: string[];
  env: Record<string, string>;
  timeoutSeconds: number;
}

const SPEC_FILE = "sandbox.json";

export function layersFolder(runDir: string): string {
  return join(runDir, "sandbox");
}

export function specFile(runDir: string): string {
  return join(runDir, SPEC_FILE);
}

export function saveSpec(runDir: string, spec: SandboxSpec): void {
  // A project's variables may hold secrets.
  writeFileAtomically(specFile(runDir), formatJson(spec), { mode: 0o600 });
}

/** Null for a run without a sandbox. Checked by hand, as the compiled policy is, since every command waits for it. */
export function loadSpec(runDir: string): SandboxSpec | null {
  const spec = readJson(specFile(runDir)) as SandboxSpec | null | undefined;
  if (!spec) return null;
  if (spec.program && spec.folder && spec.worktree && spec.env) return spec;
  throw new PabloError(`Cannot use the sandbox: "${specFile(runDir)}" is damaged`, { hint: "Start the agent again." });
}
