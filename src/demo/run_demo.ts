import { join } from "node:path";
import { createTraceFile, RUN_TRACE_FILE } from "../engine/trace_file.ts";
import { EXIT_INTERRUPTED, PabloError } from "../platform/errors.ts";
import { appendText, readText, realPath, removePath } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { listRuns, runFolder } from "../runs/run_store.ts";
import { stopRun } from "../runs/stop_run.ts";
import { Narrator, type NarratorOutput } from "./narrator.ts";
import { startSimulatedModel } from "./simulated_model.ts";
import { buildStage, untilSupervisorsExit } from "./stage.ts";
import { Tour } from "./tour.ts";

export interface DemoOptions {
  trace?: string;
  captureContent: boolean;
  signal: AbortSignal;
}

/** Plays the tour in a temporary home folder, and leaves neither that nor a process behind. */
export async function runDemo(user: Host, page: NarratorOutput, options: DemoOptions): Promise<void> {
  const trace = options.trace === undefined ? null : createTraceFile(user, options.trace);
  await using cleanUp = new AsyncDisposableStack();
  const home = cleanUp.adopt(realPath(await Deno.makeTempDir({ prefix: "pablo-demo-" })), removePath);
  const model = cleanUp.use(startSimulatedModel());
  try {
    const env = { PABLO_BASE_URL: model.baseUrl, PABLO_CAPTURE_CONTENT: options.captureContent ? "1" : undefined };
    const stage = await buildStage(user, home, env);
    cleanUp.defer(() => endRuns(stage.host, trace));
    await new Tour(stage, model, new Narrator(page, home), options.signal).play();
  } catch (error) {
    if (!options.signal.aborted) throw error;
    throw new PabloError("Cancelled", { exitCode: EXIT_INTERRUPTED });
  }
  if (trace) page.print(`\nThe agents' trace is in ${trace}`);
}

/** Supervisors are detached, so they would outlive the folder that they write to. */
async function endRuns(host: Host, trace: string | null): Promise<void> {
  const runIds = listRuns(host).map((run) => run.run_id);
  for (const runId of runIds) await stopRun(host, runId);
  await untilSupervisorsExit(host);
  if (trace) appendText(trace, runIds.map((id) => readText(join(runFolder(host, id), RUN_TRACE_FILE)) ?? "").join(""));
}
