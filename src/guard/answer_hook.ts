import { join } from "node:path";
import { scopeOf } from "../git/scope_of.ts";
import { messageOf, UsageError } from "../platform/errors.ts";
import { appendText } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { judge } from "../policy/judge.ts";
import { matchesResource } from "../policy/rule.ts";
import type { GuardVerdict, Refusal, ToolCall } from "../policy/tool_call.ts";
import { RUNTIME_NAMES, RUNTIMES, TARGET_NAMES, TARGETS } from "../runtimes/registry.ts";
import type { Hook, RuntimeInfo } from "../runtimes/runtime.ts";
import { CANNOT_JUDGE_MARK, type CompiledPolicy, REFUSALS_FILE } from "../runtimes/shared/guard_contract.ts";
import type { TargetInfo } from "../runtimes/target.ts";
import { loadPolicy, loadRepositoryPolicy } from "./load_policy.ts";

const RECORDED_LENGTH = 2000;

interface Judgement {
  /** The call, as a refusal records it. */
  command: string;
  verdict: GuardVerdict;
}

/** Whose calls are judged. */
interface Caller {
  loadHook(): Promise<Hook>;
  loadPolicy(): CompiledPolicy;
  inRepository: boolean;
}

/**
 * `pablo internal:guard <runtime> <agent> [--repository]`: the verdict on the tool call in the payload, in the
 * runtime's own format. Whatever keeps the guard from judging a call refuses it.
 */
export async function answerHook(host: Host, args: string[], readPayload: () => Promise<string>): Promise<string> {
  const caller = callerOf(host, args);
  const hook = await caller.loadHook();
  const { command, verdict } = decide(host, caller, hook, await readPayload());
  const runDir = host.env.PABLO_RUN_DIR;
  if (runDir) {
    const refusal: Refusal = { command: command.slice(0, RECORDED_LENGTH), reason: verdict.reason };
    appendText(join(runDir, REFUSALS_FILE), verdict.allowed ? "" : `${JSON.stringify(refusal)}\n`);
  }
  const canAsk = caller.inRepository && !runDir;
  return JSON.stringify(
    hook.answer(canAsk ? verdict : { allowed: verdict.allowed, reason: verdict.reason }, { canAsk }),
  );
}

function callerOf(host: Host, [name = "", agent, flag]: string[]): Caller {
  const inRepository = flag === "--repository";
  const targetName = TARGET_NAMES.find((known) => known === name);
  const runtimeName = RUNTIME_NAMES.find((known) => known === name);
  const target: TargetInfo | undefined = targetName && TARGETS[targetName];
  const runtime: RuntimeInfo | undefined = runtimeName && RUNTIMES[runtimeName];
  if (agent && inRepository && target?.loadHook) {
    return { inRepository, loadHook: target.loadHook, loadPolicy: () => loadRepositoryPolicy(host, name, agent) };
  }
  if (agent && !inRepository && runtime?.loadHook) {
    return { inRepository, loadHook: runtime.loadHook, loadPolicy: () => loadPolicy(host, runtime, agent) };
  }
  throw new UsageError(
    "Cannot judge a tool call: internal:guard takes a runtime and an agent, and is run by their hooks",
    "To try a command yourself, run: pablo policy:check <agent> -- '<command>'",
  );
}

function decide(host: Host, caller: Caller, hook: Hook, payload: string): Judgement {
  let command = payload;
  try {
    const { cwd, call, savedOutput } = hook.parse(JSON.parse(payload), host.env);
    if (call === null) return { command, verdict: { allowed: true, reason: "It starts nothing new." } };
    command = describe(call);
    const { rules, worktree, push, roams, ownTools } = caller.loadPolicy();
    if (call.action === "other" && ownTools?.some((own) => matchesResource(own, call.tool))) {
      return { command, verdict: { allowed: false, asks: true, reason: `The agent's file lists ${call.tool}.` } };
    }
    const options = { worktree, push, roams, readable: savedOutput, isRepositoryAgent: caller.inRepository };
    return { command, verdict: judge(rules, call, scopeOf(host, cwd, options)) };
  } catch (error) {
    return {
      command,
      verdict: { allowed: false, reason: `${CANNOT_JUDGE_MARK}: ${messageOf(error)}.` },
    };
  }
}

function describe(call: ToolCall): string {
  if (call.action === "shell") return call.command;
  if (call.action === "other") return call.tool;
  return `${call.action} ${"paths" in call ? call.paths.join(" ") : "url" in call ? call.url : call.name}`;
}
