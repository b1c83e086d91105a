import type * as z from "zod";
import type { Host } from "../../platform/host.ts";
import type { ToolCall } from "../../policy/tool_call.ts";
import type { ToolKind } from "../turn.ts";

/** The most that one result adds to the conversation, in characters. */
export const OUTPUT_LIMIT = 30_000;

export interface ToolContext {
  /** Its environment holds no key, and its signal ends with the turn. */
  host: Host;
  workspace: string;
  timeoutMs: number;
  /** Asks the guard about a file that a search came across. */
  allows(call: ToolCall): boolean;
  redact(text: string): string;
}

export interface Tool<Input = unknown> {
  name: string;
  kind: ToolKind;
  description: string;
  input: z.ZodType<Input>;
  /** Shown to the model in place of `input`, for a tool whose server checks its input. */
  inputSchema?: Record<string, unknown>;
  /** An MCP tool's name in the rules: `server/tool`. */
  resource?: string;
  /** What the call is about, for people: the command, path or pattern. */
  subject(input: Input): string;
  /** The call as the guard judges it. */
  asCall(input: Input): ToolCall;
  /** The result for the model. What it throws is shown to the model as a failure. */
  run(context: ToolContext, input: Input): Promise<string> | string;
}

/** Infers the type of the input from its schema. */
export function defineTool<Input>(tool: Tool<Input>): Tool {
  return tool;
}
