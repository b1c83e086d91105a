import type { Host } from "../platform/host.ts";
import { sha256 } from "../platform/sha256.ts";
import { readGlobalFile } from "./global_file.ts";
import { type Key, KEYS, type KeyScope, keysOf } from "./keys.ts";
import { workingProjectFile } from "./load_config.ts";
import { type Nested, nestKeys } from "./nest_keys.ts";
import { ConfigError, placeOf } from "./problem.ts";
import { readProjectFiles } from "./project_files.ts";
import type { Settings } from "./settings_file.ts";

export interface ExplainedValue {
  key: string;
  scope: KeyScope;
  value: unknown;
  /** `file:line`, the name of an environment variable, or `default`. */
  source: string;
}

export interface Explanation {
  project: string | null;
  values: ExplainedValue[];
  /** Changes when a value does, and not with comments, layout or where a value was set. */
  fingerprint: string;
}

/** Every value in effect, for one project or for none. It reads every key, so any invalid one is thrown. */
export function explainConfig(host: Host, projectName?: string): Explanation {
  const global = readGlobalFile(host);
  if (global.errors[0]) throw new ConfigError(global.errors[0]);
  const project = projectName === undefined ? null : workingProjectFile(readProjectFiles(host, global), projectName);
  // A project's models already take the global tables into account.
  const globalOnly = KEYS.filter(({ scope, levels }) => scope === "global" && !levels);
  const values = project
    ? [...valuesOf(keysOf("project"), project.settings), ...valuesOf(globalOnly, global.settings)]
    : valuesOf(keysOf("global"), global.settings);
  const digest = sha256(JSON.stringify(values.map(({ key, value }) => [key, value])));
  return { project: project?.name ?? null, values, fingerprint: digest.slice(0, 12) };
}

/** The content of a global or project file that would give these values by itself. */
export function effectiveFile({ project, values }: Explanation): Nested {
  const own = values.filter(({ scope }) => project === null || scope !== "global");
  return nestKeys(own.map(({ key, value }) => [key, value]));
}

function valuesOf(keys: Key[], settings: Settings): ExplainedValue[] {
  return keys.flatMap(({ name, scope }) =>
    [...settings].filter(([key]) => `${key}.`.startsWith(`${name}.`)).sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([key, { value, file, line }]) => ({
        key,
        scope,
        value,
        source: file ? placeOf({ file, line }) : "default",
      }))
  );
}
