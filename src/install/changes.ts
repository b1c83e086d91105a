import { dirname } from "node:path";
import { writeFileAtomically } from "../platform/atomic_file.ts";
import { pathExists, readText, removePath, unlessAbsent } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { readInstallRecord, updateInstallRecord } from "./install_record.ts";

/** `foreign`: something that is not PABLO's is in the way, and was left alone. */
export type ChangeKind = "created" | "updated" | "unchanged" | "removed" | "foreign";

export interface InstallChange {
  path: string;
  kind: ChangeKind;
}

/** What one step did, and what the user should know about it. */
export interface ChangeOutcome {
  changes: InstallChange[];
  notes: string[];
}

/** A file that is PABLO's for as long as it holds the line `marker: <marker>`. */
export interface MarkedPath {
  path: string;
  marker: string;
}

export interface MarkedFile extends MarkedPath {
  content: string;
}

export function holdsMarker({ path, marker }: MarkedPath): boolean {
  const isFile = unlessAbsent(() => Deno.statSync(path).isFile) ?? false;
  return isFile && (readText(path) ?? "").includes(`marker: ${marker}`);
}

export function isForeign(file: MarkedPath): boolean {
  return pathExists(file.path) && !holdsMarker(file);
}

export function placeMarkedFile(host: Host, file: MarkedFile): InstallChange {
  const { path, content } = file;
  if (isForeign(file)) return { path, kind: "foreign" };
  const before = readText(path);
  if (before === content) return { path, kind: "unchanged" };
  rememberIfNew(host, dirname(path));
  writeFileAtomically(path, content);
  return { path, kind: before === null ? "created" : "updated" };
}

export function removeMarkedFile(file: MarkedPath): InstallChange[] {
  return holdsMarker(file) ? remove(file.path) : [];
}

export function remove(path: string): InstallChange[] {
  if (!pathExists(path)) return [];
  removePath(path);
  return [{ path, kind: "removed" }];
}

/** Call before making a path: notes it and each missing folder above it, for uninstalling. */
export function rememberIfNew(host: Host, path: string): void {
  const missing: string[] = [];
  for (let step = path; !pathExists(step); step = dirname(step)) missing.push(step);
  updateInstallRecord(host, { created: [...new Set([...readInstallRecord(host).created, ...missing])].sort() });
}

/** Removes an empty folder or an empty file, and nothing else. */
export function removeIfEmpty(path: string): void {
  const info = unlessAbsent(() => Deno.lstatSync(path));
  const isEmpty = info?.isDirectory ? [...Deno.readDirSync(path)].length === 0 : info?.isFile && info.size === 0;
  if (isEmpty) Deno.removeSync(path);
}
