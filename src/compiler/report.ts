import type { RuntimeName } from "../runtimes/registry.ts";
import { differs, type PlannedFile } from "./plan_folder.ts";

/** A check reports `missing`, `stale` and `leftover` where a real run reports `created`, `updated` and `removed`. */
export type FileStatus = "unchanged" | "created" | "updated" | "removed" | "missing" | "stale" | "leftover";

export interface ReportedFile {
  runtime: RuntimeName;
  /** Absolute. */
  path: string;
  status: FileStatus;
}

export interface GenerationReport {
  files: ReportedFile[];
}

const MARKS: Record<FileStatus, string> = {
  unchanged: "=",
  created: "+",
  updated: "~",
  removed: "-",
  missing: "missing ",
  stale: "stale   ",
  leftover: "leftover",
};

/** The manifest changes whenever another file does, so it is reported only when no other file is. */
export function worthReporting(files: readonly PlannedFile[], manifest: string): readonly PlannedFile[] {
  const others = files.filter(({ path }) => path !== manifest);
  return files.some(differs) && !others.some(differs) ? files : others;
}

export function statusOf({ wanted, found }: PlannedFile, check: boolean): FileStatus {
  if (wanted === found) return "unchanged";
  if (wanted === null) return check ? "leftover" : "removed";
  if (found === null) return check ? "missing" : "created";
  return check ? "stale" : "updated";
}

export function isDrift({ status }: { status: FileStatus }): boolean {
  return status === "missing" || status === "stale" || status === "leftover";
}

/** A line for each file that changed or should, then a count of the rest. */
export function describeReport(
  { files }: { files: readonly Omit<ReportedFile, "runtime">[] },
  shorten: (path: string) => string,
): string {
  if (files.length === 0) return "This runtime needs no generated files.";
  const changed = files.filter(({ status }) => status !== "unchanged");
  const lines = changed.map(({ status, path }) => `${MARKS[status]} ${shorten(path)}`);
  if (changed.length < files.length) lines.push(`${MARKS.unchanged} ${files.length - changed.length} unchanged`);
  return lines.join("\n");
}
