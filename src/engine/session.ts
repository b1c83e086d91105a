import { dirname, join } from "node:path";
import { scopeOf } from "../git/scope_of.ts";
import { isDirectory } from "../platform/files.ts";
import { absolutePath, type Host } from "../platform/host.ts";
import { judge } from "../policy/judge.ts";
import { decidingRule, type Rule } from "../policy/rule.ts";
import type { Scope } from "../policy/tool_call.ts";
import type { Endpoint } from "./model/endpoint.ts";
import { withoutKeys } from "./model/keys.ts";
import type { OutputSchema } from "./output_schema.ts";
import { SetupError } from "./setup_error.ts";
import { systemPrompt } from "./system_prompt.ts";
import { EDIT, WRITE } from "./tools/change.ts";
import { READ } from "./tools/read.ts";
import { GLOB, GREP } from "./tools/search.ts";
import { SHELL } from "./tools/shell.ts";
import type { Tool } from "./tools/tool.ts";
import type { Toolbox } from "./tools/use_tool.ts";
import { randomId, type TraceContext } from "./trace_context.ts";
import type { TraceFile } from "./trace_file.ts";

/** A limit that is not given does not apply. */
export interface Limits {
  timeoutMs?: number;
  toolTimeoutMs: number;
  modelCalls?: number;
  toolCalls?: number;
  /** Unlike `modelCalls`, running out of these is no failure: one more call, without tools, asks for the answer. */
  steps?: number;
  /** The size past which the conversation is shortened. There is always one. */
  contextTokens?: number;
}

export interface SessionSettings {
  endpoint: Endpoint;
  /** Who the model is and how it works: an agent's prompt, or the general one with any skills. */
  role: string;
  rules: readonly Rule[];
  /** Where a push may go, if the rules allow one. The default is the checked-out branch. */
  push?: Scope["push"];
  shell: boolean;
  /** Keeps `sed -i` and `>` refused where edits are allowed, so that no change skips the revision check. */
  readOnlyShell?: boolean;
  filesystem: boolean;
  limits: Limits;
  outputSchema?: OutputSchema;
  /** Those that the rules allow are offered. */
  serverTools?: readonly Tool[];
  trace?: TraceFile;
  /** In place of `trace`, where each session has a file of its own. */
  traceFor?(sessionId: string): TraceFile;
  traceParent?: TraceContext | null;
}

/** Settings bound to a workspace. Any number of turns can run in one. */
export interface Session extends SessionSettings {
  id: string;
  /** Its environment has no API key, so a tool cannot print one. */
  host: Host;
  scope: Scope;
  tools: Tool[];
  instructions: string;
}

export function existingWorkspace(host: Host, given: string): string {
  const path = absolutePath(host, given);
  if (isDirectory(path)) return path;
  throw new SetupError("invalid_arguments", `Cannot use the workspace "${given}": there is no such folder`);
}

export function openSession(host: Host, settings: SessionSettings, workspace: string): Session {
  const folder = existingWorkspace(host, workspace);
  const scope = hidingKeyFile(scopeOf(host, folder, { worktree: folder, push: settings.push }), settings.endpoint);
  const allowed = settings.serverTools?.filter(({ resource = "" }) =>
    decidingRule(settings.rules, "mcp", resource)?.effect === "allow"
  );
  const tools = [...offeredTools(settings), ...allowed ?? []];
  const prompt = systemPrompt({ ...settings, workspace: scope.cwd, readsFiles: tools.includes(READ) }, host.now());
  const instructions = settings.endpoint.keys.redact(prompt);
  const id = randomId(16);
  const trace = settings.traceFor?.(id) ?? settings.trace;
  return { ...settings, id, trace, host: withoutKeys(host, settings.endpoint.keys), scope, tools, instructions };
}

export function toolboxOf(session: Session, signal: AbortSignal): Toolbox {
  const { host, scope, rules, tools, limits, endpoint } = session;
  const shellRules = session.readOnlyShell ? withoutEdits(rules) : rules;
  return {
    host: Object.create(host, { signal: { value: signal, enumerable: true } }),
    workspace: scope.cwd,
    timeoutMs: limits.toolTimeoutMs,
    tools,
    judge: (call) => judge(call.action === "shell" ? shellRules : rules, call, scope),
    redact: endpoint.keys.redact,
  };
}

/** The rules of `pablo run`. Only `--allow-write` allows edits, and a policy of the user's can then narrow them. */
export function runRules(profile: readonly Rule[], options: { allowWrite: boolean; isUsersPolicy: boolean }): Rule[] {
  if (!options.allowWrite) return withoutEdits(profile);
  const edit: Rule = { action: "edit", resource: "*", effect: "allow" };
  return options.isUsersPolicy ? [edit, ...profile] : [...profile, edit];
}

export function withoutEdits(rules: readonly Rule[]): Rule[] {
  return [...rules, { action: "edit", resource: "*", effect: "deny" }];
}

/** A tool that the rules could never allow is not offered. The guard still judges each call of the others. */
function offeredTools({ rules, shell, filesystem }: SessionSettings): Tool[] {
  const byAction = { read: [READ], grep: [GREP], glob: [GLOB], edit: [WRITE, EDIT], shell: [SHELL] };
  return Object.entries(byAction).flatMap(([action, tools]) => {
    const last = rules.findLast((rule) => rule.action === action && (rule.effect === "allow" || rule.resource === "*"));
    return last?.effect === "allow" && (action === "shell" ? shell : filesystem) ? tools : [];
  });
}

/** The guard refuses files named `.env`, so the key file is shown to it under that name, whatever its own. */
function hidingKeyFile(scope: Scope, { keyFiles }: Endpoint): Scope {
  const realPath = (path: string): string => {
    const real = scope.files.realPath(path);
    return keyFiles.includes(real) ? join(dirname(real), ".env") : real;
  };
  return { ...scope, files: { ...scope.files, realPath } };
}
