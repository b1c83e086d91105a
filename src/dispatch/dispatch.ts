import { backendProblem } from "../backends/registry.ts";
import type { Config } from "../config/config.ts";
import { loadConfig } from "../config/load_config.ts";
import { timestamp } from "../platform/clock.ts";
import { summaryOf } from "../platform/errors.ts";
import type { Host } from "../platform/host.ts";
import { tryLock } from "../platform/lock.ts";
import { fireHook } from "../tasks/hooks.ts";
import type { DispatchRun } from "./run_due_jobs.ts";
import { dueJobs } from "./schedule.ts";
import { type DispatchHealth, dispatchLockPath, readDispatchHealth, writeDispatchHealth } from "./stamps.ts";

export interface DispatchResult {
  /** `busy`: another dispatcher holds the lock. */
  outcome: Exclude<DispatchHealth["outcome"], "running"> | "busy";
  detail: string | null;
}

type DispatchEnding = Pick<DispatchHealth, "detail"> & { outcome: Exclude<DispatchResult["outcome"], "busy"> };

/** One run of the dispatcher: every job that is due, for every project. */
export async function dispatch(host: Host, print: (line: string) => void): Promise<DispatchResult> {
  using lock = await tryLock(host, dispatchLockPath(host));
  if (!lock) return { outcome: "busy", detail: null };
  const startedAt = host.now();
  const wasStopped = readDispatchHealth(host)?.outcome === "preflight-failed";
  const started = { started_at: timestamp(startedAt), finished_at: null };
  writeDispatchHealth(host, { ...started, outcome: "running", detail: null });

  let config: Config | undefined;
  let verdict: DispatchEnding;
  try {
    config = await loadConfig(host);
    verdict = await runOnce(host, { config, startedAt, print });
  } catch (error) {
    verdict = { outcome: "preflight-failed", detail: summaryOf(error) };
  }
  writeDispatchHealth(host, { ...started, finished_at: timestamp(host.now()), ...verdict });
  // A failing job fires its own hook.
  if (config && wasStopped !== (verdict.outcome === "preflight-failed")) {
    announce(
      host,
      config,
      wasStopped ? "the dispatcher has recovered" : `the dispatcher is failing: ${verdict.detail}`,
    );
  }
  return verdict;
}

async function runOnce(host: Host, run: DispatchRun): Promise<DispatchEnding> {
  const { config, print } = run;
  const failures = config.broken.map(({ error }) => error);
  for (const failure of failures) print(`❌ ${failure}`);
  const mismatch = backendProblem(config.setting("agent_backend"), config.setting("agent_runtime"));
  if (mismatch) return { outcome: "preflight-failed", detail: summaryOf(mismatch) };

  const due = config.projects.map((project) => ({ project, jobs: dueJobs(host, project) }))
    .filter(({ jobs }) => jobs.length > 0);
  // Most runs have nothing to do, so the code that does the work is loaded only now.
  if (due.length > 0) {
    const { probeTools } = await import("./tool_probes.ts");
    const failed = (await probeTools(host, config, due.map(({ project }) => project))).filter(({ ok }) => !ok);
    for (const { hard, name, message, hint } of failed) {
      print(`${hard ? "❌" : "⚠️"} ${name}: ${message}`);
      if (hint) print(`   ${hint}`);
    }
    const hard = failed.filter((probe) => probe.hard).map(({ name, message }) => `${name}: ${message}`);
    if (hard.length > 0) return { outcome: "preflight-failed", detail: summaryOf(hard.join("; ")) };
    const { runDueJobs } = await import("./run_due_jobs.ts");
    failures.push(...await runDueJobs(host, due, run));
  }
  return failures.length > 0
    ? { outcome: "failed", detail: summaryOf(failures.join("; ")) }
    : { outcome: "ok", detail: null };
}

/** Once for each distinct hook, however many projects inherit it. */
function announce(host: Host, config: Config, detail: string): void {
  const byCommand = new Map(config.projects.toReversed().map((project) => [project.hooks.command, project]));
  for (const project of byCommand.values()) fireHook(host, project, { event: "health", detail });
}
