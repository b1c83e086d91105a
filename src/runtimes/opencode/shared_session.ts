import * as z from "zod";
import { join } from "node:path";
import { causeFromText } from "../../domain/failure_cause.ts";
import { MINUTE_MS } from "../../platform/clock.ts";
import { PabloError } from "../../platform/errors.ts";
import { readJson, removePath } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { runInGroup } from "../../platform/process_group.ts";
import { complaintOf } from "../../platform/program.ts";
import type { SessionOutcome, SessionRequest } from "../runtime.ts";
import { CANNOT_JUDGE_MARK, generatedPolicyPath, NO_VERDICT_MARK, runtimeAgentName } from "../shared/guard_contract.ts";
import { LAUNCH_ENVIRONMENT } from "./definition.ts";
import { exportArguments, generationOf } from "./generation.ts";
import { CUT_OFF, ErrorMessage, ModelId, Tokens } from "./session_fields.ts";

const Failure = z.union([
  z.string(),
  ErrorMessage,
  z.object({ name: z.string() }).transform(({ name }) => name),
]).nullable().catch(null);

const Parts = z.array(z.object({ state: z.object({ error: Failure }).nullable().catch(null) })).catch([]);

const Reply = z.object({ error: Failure, finish: z.string().nullable().catch(null), model: ModelId });

/** OpenCode 1 splits a message into `info` and `parts`; OpenCode 2 does not. */
const Message = z.union([
  z.object({ info: Reply.extend({ role: z.string() }), parts: Parts }).transform(({ info, parts }) => ({
    ...info,
    parts,
  })),
  Reply.extend({ type: z.string(), content: Parts }).transform(({ type, content, ...reply }) => ({
    ...reply,
    role: type,
    parts: content,
  })),
]);

const Exported = z.object({
  info: z.object({
    model: ModelId,
    cost: z.number().nullable().catch(null),
    tokens: Tokens.nullable().catch(null),
  }),
  messages: z.array(Message),
});

/** What OpenCode's own store says of an ended session. */
export async function readSharedSession(
  host: Host,
  request: SessionRequest,
  sessionId: string,
): Promise<Pick<SessionOutcome, "error" | "cause" | "usage" | "cost" | "models">> {
  const { info: { tokens, cost, model }, messages } = await exportSession(host, request, sessionId);
  const replies = messages.filter(({ role }) => role === "assistant");
  const last = replies.at(-1);
  const toolErrors = replies.flatMap(({ parts }) => parts).flatMap(({ state }) => state?.error ?? []);
  const unfinished = last?.finish === "length"
    ? CUT_OFF
    : last?.finish === "tool-calls"
    ? "The session ended before the agent answered"
    : null;
  const used = [model, ...replies.map((reply) => reply.model)].filter((one) => one !== null);
  return {
    error: last?.error ?? toolErrors.find((error) => showsLostGuard(error, request)) ?? unfinished,
    cause: causeFromText(last?.error, request.worktree),
    usage: tokens,
    cost,
    models: request.model ? [request.model] : [...new Set(used)],
  };
}

/** The guard did not run, or could not read the agent's policy. A call that is merely malformed names no policy. */
function showsLostGuard(toolError: string, { agent }: SessionRequest): boolean {
  const policy = generatedPolicyPath(runtimeAgentName(agent.name));
  return toolError.includes(NO_VERDICT_MARK) || (toolError.includes(CANNOT_JUDGE_MARK) && toolError.includes(policy));
}

async function exportSession(
  host: Host,
  { worktree, runDir }: SessionRequest,
  sessionId: string,
): Promise<z.infer<typeof Exported>> {
  const command = exportArguments(await generationOf(host), sessionId);
  // Into a file, since a program that exits early can leave a long export in a pipe unfinished.
  const file = join(runDir, "export.json");
  try {
    const output = await runInGroup(host, ["sh", "-c", 'exec "$@" >"$0"', file, "opencode", ...command], {
      cwd: worktree,
      env: LAUNCH_ENVIRONMENT,
      timeoutMs: 2 * MINUTE_MS,
    });
    const exported = Exported.safeParse(readJson(file)).data;
    if (!exported) throw new PabloError(`Cannot export session ${sessionId}: ${complaintOf(output)}`);
    return exported;
  } finally {
    removePath(file);
  }
}
