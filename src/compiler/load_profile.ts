import { AGENT_NAMES } from "../domain/agent_name.ts";
import { UsageError } from "../platform/errors.ts";
import type { Host } from "../platform/host.ts";
import { type Rule, withAllowedCommands } from "../policy/rule.ts";
import { loadAgentSet } from "./load_agent_set.ts";

/** The rules of one agent or command. */
export interface Profile {
  name: string;
  isCommand: boolean;
  rules: Rule[];
}

/** Takes a name with or without `pablo-`. Only a project's `agents.allow_commands` needs any configuration. */
export async function loadProfile(host: Host, typed: string, projectName?: string): Promise<Profile> {
  const { agents, commands } = await loadAgentSet(host);
  const profiles = [
    ...agents.map(({ name, rules }) => ({ name, rules, isCommand: false })),
    ...commands.map(({ name, rules }) => ({ name, rules, isCommand: true })),
  ];
  const profile = profiles.find(({ name }) => bare(name) === bare(typed));
  if (!profile) {
    const { didYouMean } = await import("../config/did_you_mean.ts");
    const names = profiles.map(({ name }) => bare(name));
    const message = `Cannot find agent "${typed}"${didYouMean(bare(typed), names)}`;
    throw new UsageError(message, `Choose from ${names.join(", ")}.`);
  }
  if (projectName === undefined) return profile;

  const { loadConfig } = await import("../config/load_config.ts");
  const { allow_commands } = (await loadConfig(host)).project(projectName).agents;
  const agent = AGENT_NAMES.find((name) => name === profile.name);
  return agent ? { ...profile, rules: withAllowedCommands(profile.rules, allow_commands[agent]) } : profile;
}

function bare(name: string): string {
  return name.replace(/^\/?(pablo-)?/, "");
}
