import { dirname, resolve } from "node:path";
import { BACKENDS } from "../../backends/registry.ts";
import type { Config } from "../../config/config.ts";
import { FORGES } from "../../forges/registry.ts";
import { isInside, realPath } from "../../platform/files.ts";
import { absolutePath, type Host } from "../../platform/host.ts";
import { homeFolder } from "../../platform/paths.ts";
import { findProgram } from "../../platform/program.ts";
import { RUNTIMES } from "../../runtimes/registry.ts";
import { TRACKER_PROBES } from "../../trackers/probes.ts";
import { binFolder, inHome } from "../locations.ts";

const HELPER_PROGRAMS = [
  "git",
  ...Object.values(FORGES).map(({ program }) => program),
  "node",
  "bash",
  "script",
  "brew",
];
const SYSTEM_FOLDERS = ["/usr/local/bin", "/usr/bin", "/bin", "/usr/sbin", "/sbin"];

/** Variables that say where files are. Nothing else is copied, so that no token ends up in a unit. */
const LOCATION_VARIABLE = /^(PABLO_(HOME|CONFIG|\w+_DIR)|XDG_(CONFIG|CACHE)_HOME)$/;

/** All that a service gets to see: it never reads the shell's profile. */
export function serviceEnvironment(host: Host, config: Config): Record<string, string> {
  const runtime = RUNTIMES[config.setting("agent_runtime")];
  const backend = BACKENDS[config.setting("agent_backend")];
  const absolute = (path: string): string => absolutePath(host, path);

  // Every tracker's tool, so that a project added later works without another install.
  const trackerTools = Object.values(TRACKER_PROBES).map((probe) => probe(host.cwd)?.argv[0]);
  const found = [runtime.program, backend.program(host.env), ...trackerTools, ...HELPER_PROGRAMS]
    .flatMap((program) => (program && findProgram(host, program)) || []).map(dirname);
  // In the order of the user's PATH, so that the service picks the same programs as the terminal.
  const userFolders = (host.env.PATH ?? "").split(":").filter(Boolean).map((folder) => resolve(host.cwd, folder));
  const folders = [
    ...config.setting("scheduler.path").map(absolute),
    binFolder(host),
    inHome(host, "bin"),
    ...[...userFolders.filter((folder) => found.includes(folder)), ...found].flatMap((one) => lasting(host, one)),
    ...SYSTEM_FOLDERS,
  ];

  const environment: Record<string, string> = { HOME: homeFolder(host.env), PATH: [...new Set(folders)].join(":") };
  const forgeVariables = Object.values(FORGES).flatMap((
    forge,
  ) => [...forge.locationVariables, ...forge.serviceVariables]);
  // Every backend's, since the default one changes once Orca is installed.
  const backendVariables = Object.values(BACKENDS).flatMap(({ variables }) => variables);
  const named = [...forgeVariables, ...runtime.serviceVariables ?? [], ...backendVariables];
  for (const name of Object.keys(host.env).sort()) {
    const value = host.env[name];
    if (!value || !(LOCATION_VARIABLE.test(name) || named.includes(name))) continue;
    environment[name] = /_(HOME|CONFIG|DIR|FILE)$/.test(name) ? absolute(value) : value;
  }
  return environment;
}

/** A version manager such as fnm puts a link on PATH that goes with the login. Services need what it leads to. */
function lasting({ env }: Host, folder: string): string[] {
  const isPerLogin = /multishells?\//.test(folder) ||
    [env.XDG_RUNTIME_DIR, env.TMPDIR, "/run/user"].some((top) => top && isInside(folder, top));
  // Any other link stays first, since it may follow upgrades, as those of Homebrew and Nix do.
  return isPerLogin ? [realPath(folder)] : [folder, realPath(folder)];
}
