// The supervisor's side of the guard, which runs in another process and is reached through the run's folder.
import { join } from "node:path";
import * as z from "zod";
import { writeJsonAtomically } from "../../platform/atomic_file.ts";
import { parseJson, pathExists, readText } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import type { Environment } from "../../platform/paths.ts";
import { callbackExecutable } from "../../platform/self.ts";
import type { Refusal } from "../../policy/tool_call.ts";
import type { SessionObserver, SessionRequest } from "../runtime.ts";
import {
  type CompiledPolicy,
  compileRules,
  REFUSALS_FILE,
  RUN_POLICY_FILE,
  runtimeAgentName,
} from "./guard_contract.ts";
import { offers } from "./native_rules.ts";
import type { Transcript } from "./transcript.ts";

const RefusalLine = z.object({ command: z.string(), reason: z.string() });

/** Compiles the run's policy into its folder, and returns the variables that lead the hooks to it. */
export function armGuard(host: Host, { agent, worktree, push, runDir, sandboxEnv }: SessionRequest): Environment {
  const rules = compileRules(agent.rules);
  const policy: CompiledPolicy = { agent: runtimeAgentName(agent.name), worktree, push, rules };
  writeJsonAtomically(join(runDir, RUN_POLICY_FILE), policy);
  return { ...sandboxEnv, PABLO_SHIM: callbackExecutable(host), PABLO_RUN_DIR: runDir };
}

export function readRefusals(runDir: string): Refusal[] {
  const lines = (readText(join(runDir, REFUSALS_FILE)) ?? "").split("\n");
  return lines.flatMap((line) => RefusalLine.safeParse(parseJson(line)).data ?? []);
}

/** Fails a run whose agent tried the shell while the guard never answered: none of its commands ran. */
export function silentGuardError(
  host: Host,
  { agent, runDir }: SessionRequest,
  { calledTools }: Transcript,
  { label, isShell }: { label: string; isShell(tool: string): boolean },
): string | null {
  const usedShell = [...calledTools].some(isShell);
  if (!usedShell || !offers(agent.rules, "shell") || pathExists(join(runDir, REFUSALS_FILE))) return null;
  return `The guard gave no verdict, so every command was refused: check that "${callbackExecutable(host)}" runs ` +
    `and that hooks are not switched off in ${label}`;
}

/** Picks the guard's refusals up from its file, and shows them before the next line. */
export function showingRefusals(observer: SessionObserver, runDir: string): SessionObserver {
  let shown = 0;
  return {
    signal: observer.signal,
    onHandle: (handle) => observer.onHandle(handle),
    onProgress(text: string): void {
      const fresh = readRefusals(runDir).slice(shown);
      shown += fresh.length;
      for (const { command, reason } of fresh) observer.onProgress(`Refused: ${command}\n  ${reason}`);
      observer.onProgress(text);
    },
  };
}
