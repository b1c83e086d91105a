import { basename, dirname } from "node:path";
import { loadConfig } from "../config/load_config.ts";
import { PabloError } from "../platform/errors.ts";
import { createHost, type Host } from "../platform/host.ts";
import type { Run } from "../runs/run.ts";
import { readStoredRun } from "../runs/run_store.ts";
import { superviseRun } from "../runs/supervise.ts";
import { type ProjectContext, projectContext } from "../tasks/project_context.ts";
import { reportRun } from "../tasks/report_run.ts";
import { withTaskIfPresent } from "../tasks/task_store.ts";
import { performRun } from "./perform_run.ts";

/** The whole life of a supervisor, given its run's folder. Null if the run had already been claimed. */
export async function carryOutRun(caller: Host, folder: string, show: (text: string) => void): Promise<Run | null> {
  const host = createHost({ ...caller, env: { ...caller.env, PABLO_AGENTS_DIR: dirname(dirname(folder)) } });
  const runId = basename(folder);
  const stored = readStoredRun(host, runId);
  if (!stored) throw new PabloError(`Cannot supervise "${folder}": it holds no run`);

  // A configuration that cannot be read is the run's failure, to be recorded like any other.
  const [loading] = await Promise.allSettled([loadConfig(host)]);
  const context = (): ProjectContext => {
    if (loading.status === "rejected") throw loading.reason;
    return projectContext(host, loading.value, loading.value.project(stored.project));
  };
  return await superviseRun(host, runId, {
    show,
    limits: () => ({
      slots: context().config.setting("agents.max_concurrent"),
      timeoutMinutes: context().config.setting("agents.timeout_minutes"),
    }),
    perform: (run, observer) => performRun(context(), run, observer),
    report: async (run) => void await withTaskIfPresent(host, run, (task) => reportRun(context(), task, run)),
  });
}
