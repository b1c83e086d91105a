import { join } from "node:path";
import { MINUTE_MS, SECOND_MS } from "../platform/clock.ts";
import type { Host } from "../platform/host.ts";
import { acquireLock, type Lock } from "../platform/lock.ts";
import type { ScriptResult } from "./bounded_run.ts";
import { confine } from "./confine.ts";
import { ensureCopies } from "./layers.ts";
import { updateMasks } from "./masks.ts";
import { commandMounts } from "./mounts.ts";
import { noteStart } from "./patch.ts";
import type { SandboxSpec } from "./spec.ts";

export interface SandboxCommand {
  script: string;
  /** By default the top of the worktree. */
  cwd?: string;
  signal?: AbortSignal;
  /** Saves the first command the work of noting the files, where no patch will be asked for. */
  withoutPatch?: boolean;
}

/** Runs a Bash script in the sandbox, after those before it. If the sandbox does not start, it throws and runs nothing. */
export async function runInSandbox(host: Host, spec: SandboxSpec, command: SandboxCommand): Promise<ScriptResult> {
  const { withoutPatch, ...confinement } = command;
  using _turn = await lockSandbox(host, spec);
  const masked = await updateMasks(host, spec);
  if (spec.mode === "analyst") {
    if (spec.kind !== "overlay") await ensureCopies(host, spec, masked);
    if (!withoutPatch) await noteStart(host, spec);
  }
  return await confine(host, spec, { ...confinement, mounts: commandMounts(spec, masked) });
}

export function lockSandbox(host: Host, { folder, timeoutSeconds }: SandboxSpec): Promise<Lock> {
  return acquireLock(host, join(folder, "lock"), timeoutSeconds * SECOND_MS + 10 * MINUTE_MS);
}
