import { AGENT_NAMES, type AgentName, isAnalyst } from "../domain/agent_name.ts";
import type { ForgeName } from "../domain/forge_name.ts";
import type { KeyName, ValueOf } from "./keys.ts";
import type { Project } from "./project.ts";
import type { ProjectFile } from "./project_files.ts";

/** Gives the settings of a file without errors the shape that the rest of PABLO reads. */
export function toProject({ file, settings }: ProjectFile): Project {
  const get = <Name extends KeyName>(name: Name): ValueOf<Name> => settings.get(name)?.value as ValueOf<Name>;
  const entry = <Name extends KeyName>(name: Name, child: string): ValueOf<Name> =>
    (settings.get(`${name}.${child}`)?.value ?? null) as ValueOf<Name>;
  const commands = (agent: string): string[] => entry("agents.allow_commands", agent) ?? [];
  return {
    file,
    name: get("name"),
    type: get("type"),
    repo: {
      path: get("repo.path"),
      primary_branch: get("repo.primary_branch"),
      primary_remote: get("repo.primary_remote"),
      forge: get("repo.forge") as ForgeName,
    },
    worktrees_root: String(get("worktrees_root")),
    issue_tracker: {
      provider: get("issue_tracker.provider"),
      project_key: get("issue_tracker.project_key"),
      identity: get("issue_tracker.identity"),
      site: get("issue_tracker.site"),
      repo: get("issue_tracker.repo"),
    },
    confluence: { space: get("confluence.space") },
    startup_script: get("startup_script"),
    teardown_script: get("teardown_script"),
    pr_description_locale: get("pr_description_locale"),
    branch_prefix: get("branch_prefix"),
    sync: {
      strategy: get("sync.strategy"),
      auto_apply: get("sync.auto_apply"),
      interval_minutes: get("sync.interval_minutes"),
    },
    state_polling: { interval_minutes: get("state_polling.interval_minutes"), watch: get("state_polling.watch") },
    main_update: {
      enabled: get("main_update.enabled"),
      interval_minutes: get("main_update.interval_minutes"),
      switch_branch: get("main_update.switch_branch"),
    },
    testing: { enabled: get("testing.enabled"), failure_signal: get("testing.failure_signal") },
    review: {
      bot_whitelist: get("review.bot_whitelist"),
      comments_request_changes: get("review.comments_request_changes"),
      rerequest: get("review.rerequest"),
    },
    ci: { ignore_checks: get("ci.ignore_checks"), grace_seconds: get("ci.grace_seconds") },
    close: { rebuildable: get("close.rebuildable") },
    yolo: { enabled: get("yolo.enabled"), max_rounds: get("yolo.max_rounds") },
    verify_command: get("verify_command"),
    sandbox: {
      paths: get("sandbox.paths"),
      variables: get("sandbox.variables"),
      timeout_seconds: get("sandbox.timeout_seconds"),
    },
    agents: {
      sandbox: get("agents.sandbox"),
      allow_commands: perAgent((agent) => [
        ...new Set([...(isAnalyst(agent) ? commands("analysts") : []), ...commands(agent)]),
      ]),
    },
    hooks: {
      command: get("hooks.command"),
      states: get("hooks.states"),
      agent_finished: get("hooks.agent_finished"),
      needs_you: get("hooks.needs_you"),
    },
    notifications: { desktop: get("notifications.desktop") },
    models: perAgent((agent) => entry("models", agent)),
  };
}

function perAgent<T>(valueOf: (agent: AgentName) => T): Record<AgentName, T> {
  return Object.fromEntries(AGENT_NAMES.map((agent) => [agent, valueOf(agent)])) as Record<AgentName, T>;
}
