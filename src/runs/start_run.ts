import { dirname, join } from "node:path";
import { FORGES } from "../forges/registry.ts";
import { absolutePath, type Host } from "../platform/host.ts";
import type { Environment } from "../platform/paths.ts";
import { findProgram, startDetached } from "../platform/program.ts";
import { callbackExecutable } from "../platform/self.ts";
import { shellQuote } from "../platform/shell_quote.ts";
import { RUNTIME_NAMES, RUNTIMES } from "../runtimes/registry.ts";
import type { Run } from "./run.ts";
import { runFolder } from "./run_store.ts";

const LOCATION_VARIABLE = /^(HOME|PABLO_(HOME|CONFIG|ENV_FILE|(?!RUN_DIR)\w+_DIR)|XDG_\w+_HOME)$/;
const FORGE_LOCATIONS = Object.values(FORGES).flatMap((forge) => forge.locationVariables);
const CHOICE_VARIABLES = ["PABLO_AGENT_RUNTIME", "PABLO_AGENT_BACKEND"];

/** Starts the run's supervisor in the background and returns at once. */
export function startRun(host: Host, run: Run): void {
  const folder = runFolder(host, run.run_id);
  startInBackground(host, ["internal:run", folder], run.log ?? join(folder, "supervisor.log"));
}

/** Starts a command of PABLO's that outlives this one. */
export function startInBackground(host: Host, args: readonly string[], log: string): void {
  // Not in the worktree, which may be removed while the command lives.
  startDetached(host, [callbackExecutable(host), ...args], { cwd: "/", env: locations(host), log });
}

/**
 * Shell text that supervises the run in a terminal, which has the user's login environment and nothing of ours. It is
 * shown on screen and kept in the shell's history, so it carries places and choices, and never a key.
 */
export function terminalCommand(host: Host, run: Run): string {
  const runtime = RUNTIME_NAMES.filter((name) => name === run.runtime).map((name) => RUNTIMES[name])[0];
  const choices = [...CHOICE_VARIABLES, ...runtime?.serviceVariables ?? []].map((name) => [name, host.env[name]]);
  const variables = Object.entries({ ...Object.fromEntries(choices), ...locations(host) })
    .flatMap(([name, value]) => value ? [`${name}=${value}`] : []);
  const programs = [runtime?.program, "git", ...Object.values(FORGES).map(({ program }) => program)];
  const folders = programs.flatMap((name) => (name && findProgram(host, name)) || []).map(
    dirname,
  );
  const path = ['"$PATH"', ...new Set(folders.map((folder) => shellQuote(folder)))].join(":");
  const executable = locations(host).PABLO_SHIM ?? callbackExecutable(host);
  const supervisor = [executable, "internal:run", "--in-terminal", runFolder(host, run.run_id)];
  return `env PATH=${path} ${shellQuote(...variables, ...supervisor)}`;
}

/** The variables that say where files are, made to hold in any working directory. */
function locations(host: Host): Environment {
  const places = Object.entries(host.env).flatMap(([name, value]) =>
    value && (LOCATION_VARIABLE.test(name) || FORGE_LOCATIONS.includes(name)) ? [[name, absolutePath(host, value)]] : []
  );
  const shim = host.env.PABLO_SHIM && findProgram(host, host.env.PABLO_SHIM);
  return { ...Object.fromEntries(places), ...(shim ? { PABLO_SHIM: shim } : {}) };
}
