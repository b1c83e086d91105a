import { join } from "node:path";
import { scopeOf } from "../git/scope_of.ts";
import { messageOf, UsageError } from "../platform/errors.ts";
import { appendText } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { judge } from "../policy/judge.ts";
import type { Refusal, ToolCall, Verdict } from "../policy/tool_call.ts";
import { RUNTIME_NAMES, RUNTIMES } from "../runtimes/registry.ts";
import type { Hook, RuntimeInfo } from "../runtimes/runtime.ts";
import { REFUSALS_FILE } from "../runtimes/shared/guard_contract.ts";
import { loadPolicy } from "./load_policy.ts";

const RECORDED_LENGTH = 2000;

interface Judgement {
  /** The call, as a refusal records it. */
  command: string;
  verdict: Verdict;
}

/**
 * `pablo internal:guard <runtime> <agent>`: the verdict on the tool call in the payload, in the runtime's own format.
 * Whatever keeps the guard from judging a call refuses it.
 */
export async function answerHook(
  host: Host,
  [runtimeName, agent]: string[],
  readPayload: () => Promise<string>,
): Promise<string> {
  const name = RUNTIME_NAMES.find((known) => known === runtimeName);
  const runtime: RuntimeInfo | undefined = name && RUNTIMES[name];
  if (!runtime?.loadHook || !agent) {
    throw new UsageError(
      "Cannot judge a tool call: internal:guard takes a runtime and an agent, and is run by their hooks",
      "To try a command yourself, run: pablo policy:check <agent> -- '<command>'",
    );
  }
  const hook = await runtime.loadHook();
  const { command, verdict } = decide(host, { runtime, hook, agent }, await readPayload());
  if (host.env.PABLO_RUN_DIR) {
    const refusal: Refusal = { command: command.slice(0, RECORDED_LENGTH), reason: verdict.reason };
    appendText(join(host.env.PABLO_RUN_DIR, REFUSALS_FILE), verdict.allowed ? "" : `${JSON.stringify(refusal)}\n`);
  }
  return JSON.stringify(hook.answer(verdict));
}

function decide(host: Host, caller: { runtime: RuntimeInfo; hook: Hook; agent: string }, payload: string): Judgement {
  let command = payload;
  try {
    const { cwd, call, savedOutput } = caller.hook.parse(JSON.parse(payload), host.env);
    if (call === null) return { command, verdict: { allowed: true, reason: "It starts nothing new." } };
    command = describe(call);
    const { rules, worktree, push, roams } = loadPolicy(host, caller.runtime, caller.agent);
    return {
      command,
      verdict: judge(rules, call, scopeOf(host, cwd, { worktree, push, roams, readable: savedOutput })),
    };
  } catch (error) {
    return {
      command,
      verdict: { allowed: false, reason: `PABLO's guard cannot judge this call: ${messageOf(error)}.` },
    };
  }
}

function describe(call: ToolCall): string {
  if (call.action === "shell") return call.command;
  if (call.action === "other") return call.tool;
  return `${call.action} ${"paths" in call ? call.paths.join(" ") : "url" in call ? call.url : call.name}`;
}
