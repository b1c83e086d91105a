import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import {
  type AssistantModelMessage,
  type FinishReason,
  jsonSchema,
  type LanguageModel,
  type ModelMessage,
  streamText,
  type ToolCallPart,
  type ToolSet,
} from "ai";
import * as z from "zod";
import type { Tool } from "../tools/tool.ts";
import { type Spending, type TurnEvent, TurnFailure } from "../turn.ts";
import { boundedFetch } from "./bounded_fetch.ts";
import type { Endpoint } from "./endpoint.ts";
import { providerFailure } from "./provider_failure.ts";
import { PROVIDERS } from "./providers.ts";
import { gatherReasoningDetails, type ReasoningDetail } from "./reasoning_details.ts";
import { spendingOf } from "./spending.ts";

/** Text, reasoning and tool arguments together. It bounds memory and the JSON envelope when a server never stops. */
const LONGEST_REPLY = 1_000_000;

export interface ModelRequest {
  instructions: string;
  messages: ModelMessage[];
  tools: readonly Tool[];
  headers: Record<string, string>;
  signal: AbortSignal;
  onEvent(event: TurnEvent): void;
}

export interface ModelReply extends Spending {
  text: string;
  toolCalls: ToolCallPart[];
  finishReason: FinishReason;
  model: string;
  /** The reply as the next request repeats it. */
  message: AssistantModelMessage;
}

/** Streams one reply. Tools are only described, so that nothing runs on the strength of half a reply. */
export async function callModel(endpoint: Endpoint, request: ModelRequest): Promise<ModelReply> {
  const hangUp = new AbortController();
  const said = { text: "", reasoning: "" };
  const toolCalls: ToolCallPart[] = [];
  const details: ReasoningDetail[] = [];
  let length = 0;
  try {
    const { stream } = streamText({
      model: languageModel(endpoint, boundedFetch(hangUp)),
      instructions: request.instructions,
      messages: request.messages,
      tools: describeTools(request.tools),
      headers: request.headers,
      abortSignal: AbortSignal.any([request.signal, hangUp.signal]),
      include: { rawChunks: true },
      // The default prints the error with its request; it also arrives as a part of the stream.
      onError: () => {},
    });
    for await (const part of stream) {
      if (part.type === "error") throw part.error;
      if (part.type === "raw") gatherReasoningDetails(details, part.rawValue);
      if (part.type === "text-delta" || part.type === "reasoning-delta") length += part.text.length;
      if (part.type === "tool-input-delta") length += part.delta.length;
      if (length > LONGEST_REPLY) {
        throw new TurnFailure("output_truncated", `The model's reply passed ${LONGEST_REPLY} characters`);
      }
      if (part.type === "text-delta" || part.type === "reasoning-delta") {
        const type = part.type === "text-delta" ? "text" : "reasoning";
        said[type] += part.text;
        request.onEvent({ type, delta: part.text });
      }
      if (part.type === "tool-call") {
        const { toolCallId, toolName, input, providerMetadata: providerOptions } = part;
        toolCalls.push({ type: "tool-call", toolCallId, toolName, input, providerOptions });
      }
      if (part.type === "finish-step") {
        const message = assistantMessage(said, toolCalls, details);
        const { response, usage } = part;
        // OpenRouter's word for an upstream failure, which the library files under "other".
        const finishReason = part.rawFinishReason === "error" ? "error" : part.finishReason;
        return { text: said.text, toolCalls, message, finishReason, model: response.modelId, ...spendingOf(usage) };
      }
    }
    throw new TypeError("the stream ended early");
  } catch (error) {
    request.signal.throwIfAborted();
    hangUp.signal.throwIfAborted();
    throw error instanceof TurnFailure ? error : providerFailure(endpoint, error);
  } finally {
    hangUp.abort();
  }
}

function languageModel(
  { provider, baseUrl, model, keys, keyVariable, reasoningFields }: Endpoint,
  send: typeof fetch,
): LanguageModel {
  const caching = provider && /^~?anthropic\//.test(model) ? PROVIDERS[provider].cachingFields : {};
  return createOpenAICompatible({
    name: provider ?? "server",
    baseURL: baseUrl,
    apiKey: keys.get(keyVariable),
    includeUsage: true,
    fetch: send,
    transformRequestBody: (body) => ({ ...body, ...reasoningFields, ...caching }),
  }).chatModel(model);
}

function describeTools(tools: readonly Tool[]): ToolSet {
  return Object.fromEntries(tools.map(({ name, description, input, inputSchema }) => {
    const { $schema: _draft, ...schema } = inputSchema ?? z.toJSONSchema(input, { target: "draft-7", io: "input" });
    return [name, { description, inputSchema: jsonSchema(schema as Parameters<typeof jsonSchema>[0]) }];
  }));
}

function assistantMessage(
  { text, reasoning }: { text: string; reasoning: string },
  toolCalls: ToolCallPart[],
  details: ReasoningDetail[],
): AssistantModelMessage {
  const parts = [{ type: "reasoning", text: reasoning }, { type: "text", text }] as const;
  return {
    role: "assistant",
    content: [...parts.filter((part) => part.text), ...toolCalls],
    providerOptions: details.length > 0 ? { openaiCompatible: { reasoning_details: details } } : undefined,
  };
}
