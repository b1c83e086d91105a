import type { AgentDefinition, AgentSet } from "../domain/agent_set.ts";
import type { FailureCause } from "../domain/failure_cause.ts";
import type { Usage } from "../domain/usage.ts";
import type { Host } from "../platform/host.ts";
import type { Environment } from "../platform/paths.ts";
import type { Argv } from "../platform/program.ts";
import type { ProbeVerdict } from "../platform/tool_probe.ts";
import type { Rule } from "../policy/rule.ts";
import type { GuardVerdict, Refusal, Scope, ToolCall } from "../policy/tool_call.ts";
import type { Installation } from "./installation.ts";

/** What is known of a runtime without loading its code. Each folder's `about.ts` holds one, and stays light. */
export interface RuntimeInfo {
  label: string;
  /** Its command on PATH; null when it is part of PABLO. */
  program: string | null;
  minimumVersion: string | null;
  /** The first version known to run the hook in an agent's file, where that is later. A launch does not need it. */
  agentHookVersion?: string;
  defaultModel: string | null;
  offeredModels: readonly string[];
  /** Why the runtime cannot take this model id, with the form it wants; null when it can. */
  modelProblem(model: string): string | null;
  /** Its folder below an output root, such as `~/.pablo/runtime`. */
  folder: string;
  /** The variable that moves that folder, if there is one. */
  folderVariable?: string;
  /** The runtime's own command that reopens a session, without PABLO's guard; null if the handle is not its own. */
  ownResumeCommand(handle: string): string | null;
  loadEmitter(): Promise<Emitter>;
  loadDriver(): Promise<Driver>;
  /** Absent where PABLO itself runs the tools. Every tool call waits for this module, so it must stay light. */
  loadHook?(): Promise<Hook>;
  /** The user's variables that services must see too. They are written into unit files, so none may hold a secret. */
  serviceVariables?: readonly string[];
  /** Absent when it is part of PABLO: then there is no program to check and nothing to link. */
  loadInstallation?(): Promise<Installation>;
  /** For a runtime that talks to a model provider itself. Without `contact` nothing is sent; no model is ever called. */
  checkProvider?(host: Host, request: ProviderCheck): Promise<ProbeVerdict>;
}

/** Whatever is left out comes from the environment. */
export interface ProviderCheck {
  contact: boolean;
  provider?: string;
  baseUrl?: string;
  envFile?: string;
  model?: string;
}

/** A tool call that a runtime's hook asks about. */
export interface HookQuestion {
  cwd: string;
  /** Null for a tool that needs no verdict, such as one that collects the output of an approved command. */
  call: ToolCall | null;
  /** The folders where the runtime saves output too long for the model to take at once. */
  savedOutput: string[];
}

/** One runtime's side of `pablo internal:guard`. */
export interface Hook {
  /** Throws when the payload is not of the expected shape. The environment may have no `HOME`. */
  parse(payload: unknown, env: Environment): HookQuestion;
  /** What to print, as a JSON object. Without `canAsk` nobody is there to ask, and a verdict that asks is a refusal. */
  answer(verdict: GuardVerdict, options: { canAsk: boolean }): unknown;
}

export interface GeneratedFile {
  /** Relative to the runtime's folder, with forward slashes. */
  path: string;
  content: string;
}

/** Pure translation of the agent set into one runtime's files. */
export interface Emitter {
  /** Throws a PabloError that starts with the rule's `source` for a rule that the runtime cannot express. */
  emit(set: AgentSet): GeneratedFile[];
  /** How the runtime enforces one rule of a list, in a few words. */
  explain(rule: Rule, rules: readonly Rule[]): string;
}

export interface SessionRequest {
  /** Its rules already hold the project's `agents.allow_commands`. */
  agent: AgentDefinition;
  model: string | null;
  prompt: string;
  worktree: string;
  /** The ref that the branch is compared with, to notice agent, hook or plugin files that the branch brings. */
  primaryRef: string;
  push: Scope["push"];
  /** The run's own folder, for the compiled policy, refusals and any file a launch needs. */
  runDir: string;
  /** The runtime's folder of generated files, which is up to date. */
  generatedDir: string;
  /** Where the run has a sandbox: the variables that the agent's shell needs for `pablo sandbox`. */
  sandboxEnv?: Environment;
  /** Where it has none: why, and what to do about it. */
  noSandbox?: { why: string; remedy: string | null };
}

export interface SessionObserver {
  /** Aborted on a stop or a timeout. The driver then ends the whole process group and returns. */
  signal: AbortSignal;
  /** As soon as the session has an id. */
  onHandle(handle: string): void;
  /** Progress for people: each tool call, remark and error, as lines of plain text. */
  onProgress(text: string): void;
}

export interface SessionOutcome {
  exitCode: number | null;
  /** The final answer; empty when there was none. */
  answer: string;
  /** What went wrong, even if the program exited with 0. */
  error: string | null;
  /** Set where the runtime's own report of the error is read. */
  cause?: FailureCause | null;
  usage: Usage | null;
  cost: number | null;
  models: string[];
  denied: Refusal[];
  /** The model's provider withheld the rest of the answer, and the program took it for a whole one. */
  wasCutShort?: boolean;
  /** Added by the supervisor: the sections that the answer should have had. */
  missingSections?: string[];
}

/** The outcome of a session that did not take place, or broke off. */
export function noOutcome(error: string | null): SessionOutcome {
  return { exitCode: null, answer: "", error, usage: null, cost: null, models: [], denied: [] };
}

/** A program to hand the user's terminal to. */
export interface InteractiveCommand {
  argv: Argv;
  cwd: string;
  env: Environment;
}

export interface WorkRequest extends Pick<SessionRequest, "worktree" | "model"> {
  /** The first message, if any. */
  prompt: string | null;
  /** A UUID for the session. */
  handle: string;
  /** It was opened before. If the runtime has kept nothing of it, a blank one opens. */
  continues: boolean;
}

/** Runs agents on one runtime. */
export interface Driver {
  /** One unattended session under the guard, held to its step budget. Throws if the launch is refused. */
  run(host: Host, request: SessionRequest, observer: SessionObserver): Promise<SessionOutcome>;
  /** As `run`, in a session that can be followed from another device. Null when that cannot be had; nothing ran then. */
  runRemotely?(host: Host, request: SessionRequest, observer: SessionObserver): Promise<SessionOutcome | null>;
  /** Reopens a finished session, as restricted as it was when it ran. */
  resume(host: Host, request: SessionRequest, handle: string): Promise<InteractiveCommand>;
  /** The user's own writable session. */
  work(host: Host, request: WorkRequest): Promise<InteractiveCommand>;
}
