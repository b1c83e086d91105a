import { isAbsolute } from "node:path";
import * as acp from "@agentclientprotocol/sdk";
import type { ModelMessage } from "ai";
import { isInside, realPath } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { VERSION } from "../platform/version.ts";
import { runTurn } from "./run_turn.ts";
import { openSession, type Session, type SessionSettings } from "./session.ts";
import { SetupError } from "./setup_error.ts";
import type { FailureCode, TurnEvent, TurnResult } from "./turn.ts";

export interface AcpOptions {
  settings: SessionSettings;
  /** When set, a client can open sessions only in this folder or below it. */
  workspace: string | null;
  output: WritableStream<Uint8Array>;
  input: ReadableStream<Uint8Array>;
  signal: AbortSignal;
}

interface Conversation {
  session: Session;
  messages: ModelMessage[];
  turn: { cancel: AbortController; ended: Promise<unknown> } | null;
}

/** The other failures have no stop reason in the protocol, and are answered with an error. */
const STOP_REASONS: Partial<Record<FailureCode, acp.StopReason>> = {
  cancelled: "cancelled",
  model_call_limit: "max_turn_requests",
  tool_call_limit: "max_turn_requests",
  output_truncated: "max_tokens",
  content_filtered: "refusal",
};

/** Serves one client until it hangs up or the signal is aborted, then waits for its turns to clean up. */
export async function serveAcp(host: Host, options: AcpOptions): Promise<void> {
  const conversations = new Map<string, Conversation>();
  const connection = acp.agent({ name: "pablo" })
    .onRequest("initialize", () => ({
      protocolVersion: acp.PROTOCOL_VERSION,
      agentInfo: { name: "pablo", title: "PABLO", version: VERSION },
      agentCapabilities: { promptCapabilities: { embeddedContext: true } },
    }))
    .onRequest("session/new", ({ params }) => {
      const session = newSession(host, options, params);
      conversations.set(session.id, { session, messages: [], turn: null });
      return { sessionId: session.id };
    })
    .onRequest("session/prompt", (request) => {
      const conversation = conversations.get(request.params.sessionId);
      if (!conversation) throw acp.RequestError.sessionNotFound(request.params.sessionId);
      return takeTurn(conversation, request);
    })
    .onNotification("session/cancel", ({ params }) => conversations.get(params.sessionId)?.turn?.cancel.abort())
    .connect(acp.ndJsonStream(options.output, options.input));

  options.signal.addEventListener("abort", () => connection.close());
  await connection.closed;
  const turns = [...conversations.values()].flatMap(({ turn }) => turn ?? []);
  for (const { cancel } of turns) cancel.abort();
  await Promise.all(turns.map(({ ended }) => ended));
}

function newSession(host: Host, { settings, workspace }: AcpOptions, request: acp.NewSessionRequest): Session {
  const { cwd, mcpServers } = request;
  if (!isAbsolute(cwd)) throw acp.RequestError.invalidParams(undefined, `"${cwd}" is not an absolute path`);
  if (workspace && !isInside(realPath(cwd), realPath(workspace))) {
    throw acp.RequestError.invalidParams(undefined, `"${cwd}" is outside the workspace "${workspace}"`);
  }
  if (mcpServers.length > 0) host.warn("The client's MCP servers are not used: this runtime has only its own tools");
  try {
    return openSession(host, settings, cwd);
  } catch (error) {
    throw error instanceof SetupError ? acp.RequestError.invalidParams(undefined, error.message) : error;
  }
}

async function takeTurn(
  conversation: Conversation,
  { params, client, signal }: acp.AgentRequestContext<acp.PromptRequest>,
): Promise<acp.PromptResponse> {
  if (conversation.turn) throw acp.RequestError.invalidRequest(undefined, "the session is busy with another prompt");
  const prompt = params.prompt.map(textOf).join("\n\n");
  if (!prompt.trim()) throw acp.RequestError.invalidParams(undefined, "the prompt is empty");
  const { session, messages } = conversation;
  const cancel = new AbortController();
  let sent = Promise.resolve();
  const onEvent = (event: TurnEvent): void => {
    const update = updateFor(event);
    // A client that has hung up cancels the turn in any case.
    if (update) sent = client.notify("session/update", { sessionId: session.id, update }).catch(() => {});
  };
  const ended = runTurn(session, { prompt, messages, signal: AbortSignal.any([signal, cancel.signal]), onEvent });
  conversation.turn = { cancel, ended };
  const result = await ended;
  conversation.turn = null;
  await sent;
  return { stopReason: stopReasonOf(result) };
}

function stopReasonOf({ error }: TurnResult): acp.StopReason {
  if (!error) return "end_turn";
  const reason = STOP_REASONS[error.code];
  if (reason) return reason;
  throw acp.RequestError.internalError({ code: error.code }, error.message);
}

function textOf(block: acp.ContentBlock): string {
  if (block.type === "text") return block.text;
  if (block.type === "resource_link") return `[${block.name}](${block.uri})`;
  if (block.type === "resource" && "text" in block.resource) return `${block.resource.uri}:\n${block.resource.text}`;
  throw acp.RequestError.invalidParams(undefined, `only text is understood, and this ${block.type} is not text`);
}

function updateFor(event: TurnEvent): acp.SessionUpdate | null {
  switch (event.type) {
    case "text":
      return { sessionUpdate: "agent_message_chunk", content: { type: "text", text: event.delta } };
    case "reasoning":
      return { sessionUpdate: "agent_thought_chunk", content: { type: "text", text: event.delta } };
    case "tool_started": {
      const { id, title, kind, input } = event.tool;
      return { sessionUpdate: "tool_call", toolCallId: id, title, kind, status: "in_progress", rawInput: input };
    }
    case "tool_finished":
      return {
        sessionUpdate: "tool_call_update",
        toolCallId: event.tool.id,
        status: event.status === "completed" ? "completed" : "failed",
        content: [{ type: "content", content: { type: "text", text: event.output } }],
      };
    default:
      return null;
  }
}
