import { PabloError } from "../platform/errors.ts";
import { fileTail } from "../platform/file_tail.ts";
import { pathExists, readText } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { closingLine, isFinal } from "./run.ts";
import { isSupervised, readRun } from "./run_store.ts";

/** The run's log in pieces: what it holds now and, with `follow`, what is added until the run has ended. */
export async function* followLog(host: Host, runId: string, { follow }: { follow: boolean }): AsyncGenerator<string> {
  const log = runId ? readRun(host, runId)?.log : null;
  if (!log || !pathExists(log)) {
    throw new PabloError("Cannot show the run's log: it was pruned, or the run never started", {
      hint: "Start a new run with: pablo task:relaunch",
    });
  }
  const read = fileTail(log);
  const isOver = (): boolean => !isSupervised(host, runId) && isFinal(readRun(host, runId)?.status ?? "stopped");
  while (follow && !isOver()) {
    yield read();
    await host.sleep(200);
  }
  const ended = isOver() ? readRun(host, runId) : null;
  yield read();
  // The log has no closing line if its supervisor died or never started.
  if (ended && !readText(log)?.includes(`${ended.agent} ${ended.status}`)) yield `${closingLine(ended)}\n`;
}
