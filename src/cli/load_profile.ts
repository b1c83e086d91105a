import { join } from "node:path";
import { loadAgentSet } from "../compiler/load_agent_set.ts";
import type { LoadedRepository } from "../compiler/repository/load_repository.ts";
import { inOrder, problemsError } from "../compiler/repository/problem.ts";
import { findTop, SETTINGS_FILE } from "../compiler/repository/top.ts";
import { AGENT_NAMES } from "../domain/agent_name.ts";
import { UsageError } from "../platform/errors.ts";
import { pathExists } from "../platform/files.ts";
import { createHost, type Host } from "../platform/host.ts";
import { type Rule, withAllowedCommands } from "../policy/rule.ts";

/** The rules of one agent or command. */
export interface Profile {
  name: string;
  isCommand: boolean;
  /** Null for a repository's source without `permissions`. */
  rules: Rule[] | null;
  /** Absent for PABLO's own. */
  repository?: { top: string; source: string };
}

/**
 * Looks in the repository that holds `cwd`, then among PABLO's own, whose `pablo-` is optional.
 * Only a project's `agents.allow_commands` needs any configuration.
 */
export async function loadProfile(
  host: Host,
  typed: string,
  { projectName, cwd = host.cwd }: { projectName?: string; cwd?: string },
): Promise<Profile> {
  const repository = projectName === undefined ? await repositoryAround(host, cwd) : null;
  const ofRepository = repository ? profilesOf(repository) : [];
  const named = ofRepository.filter(({ name }) => name === typed.replace(/^\//, ""));
  const found = named.find(({ isCommand }) => isCommand === typed.startsWith("/")) ?? named[0];
  if (found) return found;

  const { agents, commands } = await loadAgentSet(host);
  const profiles = [
    ...agents.map(({ name, rules }) => ({ name, rules, isCommand: false })),
    ...commands.map(({ name, rules }) => ({ name, rules, isCommand: true })),
  ];
  const profile = profiles.find(({ name }) => bare(name) === bare(typed));
  // A source with a mistake may be the one that was meant.
  if (repository?.problems.length && !(profile && /^\/?pablo-/.test(typed))) {
    throw problemsError(inOrder(repository.problems));
  }
  if (!profile) {
    const { didYouMean } = await import("../platform/did_you_mean.ts");
    const names = [...new Set([...ofRepository.map(({ name }) => name), ...profiles.map(({ name }) => bare(name))])];
    const message = `Cannot find agent "${typed}"${didYouMean(bare(typed), names)}`;
    throw new UsageError(message, `Choose from ${names.join(", ")}.`);
  }
  if (projectName === undefined) return profile;

  const { loadConfig } = await import("../config/load_config.ts");
  const { allow_commands } = (await loadConfig(host)).project(projectName).agents;
  const agent = AGENT_NAMES.find((name) => name === profile.name);
  return agent ? { ...profile, rules: withAllowedCommands(profile.rules, allow_commands[agent]) } : profile;
}

/** The compiler is loaded only where there are sources. */
async function repositoryAround({ env, warn }: Host, cwd: string): Promise<LoadedRepository | null> {
  const host = createHost({ env, cwd, warn });
  const top = findTop(host);
  if (top === null || !pathExists(join(top, SETTINGS_FILE))) return null;
  return await (await import("../compiler/repository/load_repository.ts")).loadRepository(host, top);
}

function profilesOf({ top, sources }: LoadedRepository): Profile[] {
  return sources.filter(({ kind }) => kind !== "skill").map(({ kind, name, rules, path }) => ({
    name,
    rules,
    isCommand: kind === "command",
    repository: { top, source: path },
  }));
}

function bare(name: string): string {
  return name.replace(/^\/?(pablo-)?/, "");
}
