import type { AgentName } from "../domain/agent_name.ts";
import type { StateName } from "../domain/state_name.ts";
import type { TrackerName } from "../domain/tracker_name.ts";
import type { ForgeName } from "../forges/registry.ts";

export const PROJECT_TYPES = ["work", "open-source", "personal"] as const;

export type ProjectType = typeof PROJECT_TYPES[number];

/** A project's effective settings, under the names of its YAML file. Inheritance is applied and `~` is expanded. */
export interface Project {
  /** The file it came from. */
  file: string;
  name: string;
  type: ProjectType;
  repo: { path: string; primary_branch: string; primary_remote: string; forge: ForgeName };
  worktrees_root: string;
  issue_tracker: {
    provider: TrackerName;
    project_key: string;
    identity: string | null;
    site: string | null;
    repo: string | null;
  };
  confluence: { space: string | null };
  startup_script: string | null;
  pr_description_locale: string;
  branch_prefix: string;
  sync: { strategy: "rebase" | "merge"; auto_apply: boolean; interval_minutes: number };
  state_polling: { interval_minutes: number };
  main_update: { enabled: boolean; interval_minutes: number; switch_branch: boolean };
  testing: { enabled: boolean; failure_signal: string | null };
  review: { bot_whitelist: string[]; comments_request_changes: boolean };
  ci: { ignore_checks: string[]; grace_seconds: number };
  /** The `analysts` entry is already spread over the four analysts. */
  agents: { allow_commands: Record<AgentName, string[]> };
  hooks: { command: string | null; states: StateName[]; agent_finished: boolean };
  /** The model that each agent launches with; null leaves the choice to the runtime. */
  models: Record<AgentName, string | null>;
}
