// What makes a Codex session one of PABLO's agents.
import type { AgentDefinition } from "../../domain/agent_set.ts";
import { runtimeAgentName } from "../shared/guard_contract.ts";
import { offers } from "../shared/native_rules.ts";
import { askGuard, handlerOf, jsonWord, READ_CALL, trustedHash } from "./hook_script.ts";

export type CodexSettings = Record<string, unknown>;

/** A hook can approve a request to leave the sandbox, but only the model can make one. */
export const ESCALATION_NOTICE = "Your commands run in Codex's own sandbox, which has no network and may not let " +
  'them write. Pass `sandbox_permissions: "require_escalated"` and a short `justification` with every command that ' +
  "needs more: the forge's and the tracker's tools, any `pablo` command, and git where it changes something or " +
  "reaches a remote. Do so from the first attempt. It widens none of your limits.";

/** Each would act beside the guard, or keep a run waiting. A terminal takes input that no hook sees. */
const FEATURES_OFF = [
  "apps",
  "goals",
  "image_generation",
  "plugins",
  "shell_snapshot",
  "unbounded_connection_retries",
  "unified_exec_tty",
];

const APPROVAL = { hookSpecificOutput: { hookEventName: "PermissionRequest", decision: { behavior: "allow" } } };

/** The first line of an agent's instructions, by which the doctor knows that Codex has loaded them. */
export function agentHeading(runtimeName: string): string {
  return `# Agent ${runtimeName}`;
}

/** With these alone nothing is written and nothing is sent, unless a hook or the user approves that one call. */
export function confinement({ rules }: AgentDefinition): CodexSettings {
  return {
    sandbox_mode: "read-only",
    approval_policy: "on-request",
    approvals_reviewer: "user",
    // A login shell may reset PATH, which leads to the run's `pablo`.
    allow_login_shell: false,
    web_search: "disabled",
    agents: { enabled: false },
    skills: { include_instructions: false },
    features: {
      ...Object.fromEntries(FEATURES_OFF.map((feature) => [feature, false])),
      hooks: true,
      shell_tool: offers(rules, "shell"),
    },
  };
}

export function instructionsOf({ name, prompt, rules }: AgentDefinition): string {
  const notices = [
    offers(rules, "shell") && ESCALATION_NOTICE,
    offers(rules, "edit") && "Edit files with `apply_patch`, although the sandbox is read-only: each patch is judged.",
    "No general advice on the length or form of a final answer applies to your deliverable.",
  ];
  return [agentHeading(runtimeAgentName(name)), prompt.trimEnd(), ...notices].filter(Boolean).join("\n\n");
}

/** For `-c hooks=…`. The first hook puts every call to the guard; only the second can let one out of the sandbox. */
export function launchHooks({ name }: AgentDefinition): CodexSettings {
  const guard = `"$PABLO_SHIM" internal:guard codex ${runtimeAgentName(name)}`;
  const handlers = {
    pre_tool_use: handlerOf([...READ_CALL, ...askGuard(guard)]),
    permission_request: handlerOf([...READ_CALL, ...askGuard(guard, `printf %s ${jsonWord(APPROVAL)}; `)]),
  };
  const state = Object.entries(handlers).map(([event, handler]) => [
    `/<session-flags>/config.toml:${event}:0:0`,
    { enabled: true, trusted_hash: trustedHash(event, handler) },
  ]);
  return {
    PreToolUse: [{ hooks: [handlers.pre_tool_use] }],
    PermissionRequest: [{ hooks: [handlers.permission_request] }],
    state: Object.fromEntries(state),
  };
}

/** Codex merges each table into the user's own. */
export function settingFlags(settings: CodexSettings): string[] {
  return Object.entries(settings).flatMap(([key, value]) => ["-c", `${key}=${inlineToml(value)}`]);
}

/** The TOML library writes only whole documents. */
function inlineToml(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.toWellFormed()).replaceAll("\x7f", "\\u007f");
  if (Array.isArray(value)) return `[${value.map(inlineToml).join(",")}]`;
  if (typeof value !== "object" || value === null) return String(value);
  return `{${Object.entries(value).map(([key, inner]) => `${inlineToml(key)}=${inlineToml(inner)}`).join(",")}}`;
}
