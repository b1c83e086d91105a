import { join, resolve } from "node:path";
import { PabloError } from "./errors.ts";

export type Environment = Readonly<Record<string, string | undefined>>;

/** Where PABLO keeps its files. Every path is absolute. */
export interface Paths {
  root: string;
  config: string;
  projects: string;
  templates: string;
  state: string;
  stamps: string;
  logs: string;
  agents: string;
  runs: string;
  agentLogs: string;
  analytics: string;
  runtime: string;
  trash: string;
  worktrees: string;
}

export function homeFolder(env: Environment): string {
  if (env.HOME) return env.HOME;
  throw new PabloError("Cannot find the home folder: HOME is not set", { hint: "Set HOME and try again." });
}

/** Whether {@link resolvePaths} has a root to go by. */
export function hasHome(env: Environment): boolean {
  return Boolean(env.PABLO_HOME || env.HOME);
}

/** Expands a leading `~` or `~/`. `~user` is left alone. */
export function expandHome(path: string, env: Environment): string {
  return path === "~" || path.startsWith("~/") ? join(homeFolder(env), path.slice(1)) : path;
}

/** The reverse of {@link expandHome}, for paths that people read or that move between machines. */
export function collapseHome(path: string, env: Environment): string {
  const home = env.HOME?.replace(/\/+$/, "");
  return home && (path === home || path.startsWith(`${home}/`)) ? `~${path.slice(home.length)}` : path;
}

export function resolvePaths(env: Environment, cwd: string): Paths {
  const override = (variable: string): string | undefined => {
    const value = env[variable];
    return value ? resolve(cwd, expandHome(value, env)) : undefined;
  };
  const root = override("PABLO_HOME") ?? join(homeFolder(env), ".pablo");
  const agents = override("PABLO_AGENTS_DIR") ?? join(root, "agents");
  return {
    root,
    config: override("PABLO_CONFIG") ?? join(root, "config.yaml"),
    projects: override("PABLO_PROJECTS_DIR") ?? join(root, "projects"),
    templates: join(root, "templates"),
    state: override("PABLO_STATE_DIR") ?? join(root, "state"),
    stamps: override("PABLO_STAMPS_DIR") ?? join(root, "stamps"),
    logs: override("PABLO_LOGS_DIR") ?? join(root, "logs"),
    agents,
    runs: join(agents, "runs"),
    agentLogs: join(agents, "logs"),
    analytics: override("PABLO_ANALYTICS_DIR") ?? join(root, "analytics"),
    runtime: override("PABLO_RUNTIME_DIR") ?? join(root, "runtime"),
    trash: join(root, "trash"),
    worktrees: join(root, "worktrees"),
  };
}
