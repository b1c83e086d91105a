import { join } from "node:path";
import { lastLines } from "../platform/file_tail.ts";
import { listFolder, unlessAbsent } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { printable } from "../platform/printable.ts";
import { sha256 } from "../platform/sha256.ts";
import type { Run } from "../runs/run.ts";
import { listSupervisedRuns } from "../runs/run_store.ts";

/** Differs whenever a record, a job's health, a setting or a live run has changed. It opens no record. */
export function dataVersion(host: Host): string {
  const { state, stamps, projects, config } = host.paths;
  const entriesOf = (folder: string): string[] => listFolder(folder).map(({ name }) => join(folder, name));
  const runs = listSupervisedRuns(host);
  const files = [config, ...[...entriesOf(state), stamps, projects].flatMap(entriesOf)]
    .filter((file) => !file.endsWith(".lock")).concat(runs.flatMap(({ log }) => log ?? []));
  const marks = files.map((file) => {
    const info = unlessAbsent(() => Deno.statSync(file));
    return [file, info?.ino, info?.mtime, info?.size];
  });
  return sha256(JSON.stringify([marks, runs]));
}

/** The latest lines that a running agent has logged. */
export function progressOf({ status, log }: Run, count: number): string {
  return status === "running" && log ? printable(lastLines(log, count).join("\n")) : "";
}
