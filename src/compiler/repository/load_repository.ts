import { join } from "node:path";
import { PabloError } from "../../platform/errors.ts";
import { pathExists } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { ignoredInSkills, ignoredNote, ofSharedSkills } from "./ignored_files.ts";
import { decodeSource, type ParsedSources, parseSources } from "./parse_sources.ts";
import { problemsOf } from "./problem.ts";
import { READ, readSources } from "./read_sources.ts";
import { type CompileSettings, parseSettings } from "./settings.ts";
import { findTop, SETTINGS_FILE, SOURCES_FOLDER } from "./top.ts";

export interface LoadedRepository extends ParsedSources {
  top: string;
  /** Without targets when `compile.yaml` is among the problems. */
  settings: CompileSettings;
}

/** The sources of the repository that holds the working directory. Null when there is none, or it has no `compile.yaml`. */
export async function findRepository(host: Host): Promise<LoadedRepository | null> {
  const top = findTop(host);
  return top !== null && pathExists(join(top, SETTINGS_FILE)) ? await loadRepository(host, top) : null;
}

/** Mistakes are returned, not thrown, so that all of them can be shown at once. */
export async function loadRepository(host: Host, top: string): Promise<LoadedRepository> {
  requireSettings(top);
  const ignored = ofSharedSkills(await ignoredInSkills(host, top, [`${SOURCES_FOLDER}/skills`]));
  const read = readSources(top, READ, ignored);
  const parsed = await parseSources(read.files);
  if (read.ignored.length > 0) parsed.warnings.push(ignoredNote(read.ignored));
  const problems = [...read.problems, ...parsed.problems];
  const file = read.files.find(({ path }) => path === SETTINGS_FILE);
  let settings: CompileSettings = { targets: [] };
  try {
    if (file) settings = parseSettings(decodeSource(file).text);
    else if (problems.length === 0) throw new PabloError("this is a folder, not a file");
  } catch (error) {
    problems.push(...problemsOf(error, SETTINGS_FILE));
  }
  return { ...parsed, top, settings, problems };
}

export function requireSettings(top: string): void {
  if (pathExists(join(top, SETTINGS_FILE))) return;
  throw new PabloError(`Cannot compile "${top}": there is no ${SETTINGS_FILE}`, {
    hint: "Start with pablo compile:import if it has agent files already, or else with pablo compile:init.",
  });
}
