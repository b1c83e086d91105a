import { logEvent } from "../analytics/log_event.ts";
import { isScript } from "../domain/agent_name.ts";
import { totalTokens } from "../domain/usage.ts";
import { secondsBetween } from "../platform/clock.ts";
import { readText } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { sha256 } from "../platform/sha256.ts";
import type { Run } from "./run.ts";
import { runFile } from "./run_store.ts";

export function logRunStarted(host: Host, run: Run): void {
  if (isScript(run.agent)) return;
  const { project, branch, run_id, agent, backend, worktree } = run;
  const prompt = readText(runFile(host, run_id, "prompt.txt")) ?? "";
  logEvent(host, {
    project,
    type: "agent_run_started",
    branch,
    run_id,
    agent,
    backend,
    worktree,
    launched_at: run.created_at,
    prompt_fingerprint: sha256(prompt).slice(0, 16),
    prompt_len: [...prompt].length,
  });
}

export function logRunFinished(host: Host, run: Run & { finished_at: string }): void {
  if (isScript(run.agent)) return;
  const { project, branch, run_id, agent, backend, finished_at, usage, cost, models, status } = run;
  const startedAt = run.started_at ?? finished_at;
  logEvent(host, {
    project,
    type: "agent_run_finished",
    branch,
    run_id,
    agent,
    backend,
    started_at: startedAt,
    finished_at,
    duration_s: secondsBetween(startedAt, finished_at),
    input: usage?.input ?? null,
    output: usage?.output ?? null,
    reasoning: usage?.reasoning ?? null,
    cache_read: usage?.cache_read ?? null,
    cache_write: usage?.cache_write ?? null,
    tokens_total: usage && totalTokens(usage),
    cost,
    models,
    session_id: run.handle,
    harvest: usage ? "exact" : "none",
    status,
  });
}
