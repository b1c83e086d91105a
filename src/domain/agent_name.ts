export const ANALYST_NAMES = ["task-analyst", "ci-analyst", "pr-feedback", "task-feedback"] as const;
export const RESOLVER = "rebase-conflict-resolver";
export const AGENT_NAMES = [...ANALYST_NAMES, RESOLVER] as const;

/** Launched and recorded like an agent, but it is the project's own bash script. */
export const STARTUP_SCRIPT = "startup-script";

export type AnalystName = typeof ANALYST_NAMES[number];
export type AgentName = typeof AGENT_NAMES[number];
export type LaunchName = AgentName | typeof STARTUP_SCRIPT;

export function isAnalyst(name: string): name is AnalystName {
  return ANALYST_NAMES.some((analyst) => analyst === name);
}
