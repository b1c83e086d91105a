import { FORGE_NAMES, type ForgeName } from "../domain/forge_name.ts";
import { TRACKER_NAMES, type TrackerName } from "../domain/tracker_name.ts";
import type { GlobalSettings } from "./keys.ts";
import type { Project } from "./project.ts";

export interface BrokenProject {
  file: string;
  /** The project's name, when the file could be read that far. */
  name: string | null;
  /** Starts with the file and line. */
  error: string;
}

export interface Config {
  /** By name. */
  projects: Project[];
  broken: BrokenProject[];
  /** Throws when that key is invalid, so that a bad value stops only what reads it. */
  setting<Key extends keyof GlobalSettings>(key: Key): GlobalSettings[Key];
  /** Throws the file's own error for a broken project, and lists the known names for an unknown one. */
  project(name: string): Project;
}

/** The trackers and forges that the prompts need to explain. */
export function sectionsInUse({ projects }: Config): { trackers: TrackerName[]; forges: ForgeName[] } {
  return {
    trackers: TRACKER_NAMES.filter((name) => projects.some((project) => project.issue_tracker.provider === name)),
    forges: FORGE_NAMES.filter((name) => projects.some((project) => project.repo.forge === name)),
  };
}
