import * as z from "zod";
import { withBudgetNotice } from "../../domain/agent_prompt.ts";
import { MINUTE_MS, SECOND_MS } from "../../platform/clock.ts";
import { messageOf, PabloError } from "../../platform/errors.ts";
import { createHost, type Host } from "../../platform/host.ts";
import { checkInstalledAgent } from "../../runtimes/opencode/shared_server.ts";
import { readSharedSession } from "../../runtimes/opencode/shared_session.ts";
import type { SessionObserver, SessionOutcome, SessionRequest } from "../../runtimes/runtime.ts";
import { runtimeAgentName } from "../../runtimes/shared/guard_contract.ts";
import { fitsInArgument } from "../../runtimes/shared/launch_arguments.ts";
import { NotStartedError, type Server } from "../backend.ts";
import { callSession, isBusy, PATIENCE_MS, RejectedError, Status } from "./call_session.ts";
import { NEEDS_MODEL } from "./program.ts";

const WAIT_SECONDS = 600;
/** For how long OpenChamber may be out of reach, or the session idle with no reply, before the run has failed. */
const SILENCE_MS = MINUTE_MS;

const Created = z.object({ sessionId: z.string().min(1) });
const Sent = z.object({ promptDispatched: z.boolean(), promptError: z.unknown().optional() });
const WithStatus = z.object({ sessionStatus: Status });
const Messages = WithStatus.extend({
  messages: z.array(z.object({ role: z.string(), text: z.string().catch(""), completedAt: z.unknown().optional() })),
});

/** The flags that name one session. */
type Address = readonly string[];

export const SERVER: Server = {
  async run(caller, request, observer): Promise<SessionOutcome> {
    const host = createHost({ ...caller, signal: observer.signal });
    // The budget cannot be put into the installed agent, so it follows the prompt.
    const asked = { ...request, prompt: withBudgetNotice({ ...request.agent, prompt: request.prompt }).prompt };
    const sessionId = await createSession(host, asked).catch((error) => {
      throw new NotStartedError(messageOf(error));
    });
    const address = ["--session", sessionId, "--dir", request.worktree];
    let answer: string;
    try {
      await send(host, address, asked);
      observer.onHandle(sessionId);
      observer.onProgress(`Session ${sessionId} is running in OpenChamber.`);
      answer = await waitForAnswer(host, address, observer);
    } catch (error) {
      if (!(error instanceof NotStartedError)) {
        observer.onProgress(`PABLO no longer waits for session ${sessionId}, which may still run in OpenChamber.`);
      }
      throw error;
    }
    if (answer) observer.onProgress(answer);
    // OpenChamber shows the last words of a session that failed, or was cut short, just as it shows an answer.
    const recorded = await readSharedSession(host, request, sessionId).catch((cause) => {
      const error = `Cannot tell whether the agent finished; its last reply is in the log. ${messageOf(cause)}`;
      return { error, usage: null, cost: null, models: [] };
    });
    return { exitCode: recorded.error ? 1 : 0, answer, denied: [], ...recorded };
  },
};

async function createSession(host: Host, request: SessionRequest): Promise<string> {
  const { agent, prompt, worktree } = request;
  if (request.model === null) throw new PabloError(`Set default_model: ${NEEDS_MODEL}`);
  await checkInstalledAgent(host, request);
  if (!fitsInArgument(prompt)) throw new PabloError("The prompt cannot be passed as one argument");
  return (await callSession(host, ["create", "--dir", worktree, "--title", `pablo:${agent.name}`], Created)).sessionId;
}

async function send(host: Host, address: Address, { agent, model, prompt }: SessionRequest): Promise<void> {
  const choices = ["--agent", runtimeAgentName(agent.name), "--model", String(model)];
  let cause: string;
  let patienceMs = 0;
  try {
    const sent = await callSession(host, ["send", ...address, ...choices, `--prompt=${prompt}`], Sent);
    if (sent.promptDispatched) return;
    cause = `OpenChamber did not dispatch the prompt: ${JSON.stringify(sent.promptError ?? "it gave no reason")}`;
  } catch (error) {
    if (error instanceof RejectedError) throw new NotStartedError(error.message);
    cause = messageOf(error);
    // The command gives up after a few seconds, but the prompt can arrive after that.
    patienceMs = PATIENCE_MS;
  }
  const arrived = await promptArrives(host, address, patienceMs);
  if (arrived === false) throw new NotStartedError(cause);
  if (arrived === null) throw new PabloError(`Cannot tell whether OpenChamber started the agent: ${cause}`);
}

/** Null when OpenChamber does not say. */
async function promptArrives(host: Host, address: Address, patienceMs: number): Promise<boolean | null> {
  for (const deadline = host.monotonicMs() + patienceMs;; await host.sleep(SECOND_MS, host.signal)) {
    host.signal?.throwIfAborted();
    const seen = await callSession(host, ["messages", ...address], Messages).catch(() => null);
    if (seen && (seen.messages.length > 0 || isBusy(seen.sessionStatus))) return true;
    if (host.monotonicMs() >= deadline) return seen && false;
  }
}

/** Empty when the session ends without one. */
async function waitForAnswer(host: Host, address: Address, { signal, onProgress }: SessionObserver): Promise<string> {
  const wait = ["messages", ...address, "--wait", "--timeout", String(WAIT_SECONDS), "--last-assistant"];
  let silentSince: number | null = null;
  let hasAsked = false;
  for (;; await host.sleep(SECOND_MS, signal)) {
    signal.throwIfAborted();
    // The wait returns at once while the session has not begun, and fails when its time is up or a question is open.
    const [waited] = await Promise.allSettled([callSession(host, wait, Messages, WAIT_SECONDS * SECOND_MS)]);
    const seen = waited.status === "fulfilled" ? waited.value : null;
    const reply = seen?.messages.findLast(({ role }) => role === "assistant");
    if (seen?.sessionStatus === "idle" && reply?.completedAt) return reply.text;

    const status = (seen ?? await callSession(host, ["status", ...address], WithStatus).catch(() => null))
      ?.sessionStatus ?? "unknown";
    if (status === "waiting" && !hasAsked) onProgress("The session is waiting for you in OpenChamber.");
    hasAsked = status === "waiting";
    silentSince = hasAsked || isBusy(status) ? null : silentSince ?? host.monotonicMs();
    if (silentSince === null || host.monotonicMs() - silentSince < SILENCE_MS) continue;
    if (waited.status === "rejected") throw waited.reason;
    return "";
  }
}
