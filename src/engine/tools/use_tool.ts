import { resolve } from "node:path";
import type { ToolCallPart } from "ai";
import * as z from "zod";
import { messageOf, summaryOf } from "../../platform/errors.ts";
import type { GuardVerdict, ToolCall } from "../../policy/tool_call.ts";
import type { ToolResult, ToolUse } from "../turn.ts";
import { OUTPUT_LIMIT, type Tool, type ToolContext } from "./tool.ts";

export interface Toolbox extends Omit<ToolContext, "allows"> {
  tools: readonly Tool[];
  judge(call: ToolCall): GuardVerdict;
}

export function describeUse({ tools, redact }: Toolbox, { toolCallId, toolName, input }: ToolCallPart): ToolUse {
  const tool = tools.find(({ name }) => name === toolName);
  const parsed = tool?.input.safeParse(input);
  const subject = tool && parsed?.success ? tool.subject(parsed.data) : "";
  const title = summaryOf(redact(`${toolName} ${subject}`));
  const kind = tool?.kind ?? "other";
  const command = redact(kind === "execute" ? subject : `${kind === "edit" ? kind : toolName} ${subject}`.trimEnd());
  return { id: toolCallId, name: toolName, kind, title, command, input };
}

/** The only way to a tool: check the input, ask the guard, run it, then hide keys and bound the result. */
export async function useTool(toolbox: Toolbox, use: ToolUse): Promise<ToolResult> {
  const { status, output } = await attempt(toolbox, use).catch((error): ToolResult => (
    { status: "failed", output: messageOf(error) }
  ));
  return { status, output: bounded(toolbox.redact(output)) };
}

async function attempt(toolbox: Toolbox, { name, input }: ToolUse): Promise<ToolResult> {
  const tool = toolbox.tools.find((tool) => tool.name === name);
  if (!tool) {
    const offered = toolbox.tools.map((tool) => tool.name).join(", ") || "none";
    return { status: "refused", output: `There is no tool "${name}" here. The tools are: ${offered}.` };
  }
  const parsed = tool.input.safeParse(input);
  if (!parsed.success) return { status: "failed", output: `Invalid input:\n${z.prettifyError(parsed.error)}` };
  const call = tool.asCall(parsed.data);
  // The guard must judge the very path that is opened, and a shell would read `~` and `link/..` differently.
  const paths = "paths" in call ? { paths: call.paths.map((path) => resolve(toolbox.workspace, path)) } : {};
  const verdict = toolbox.judge({ ...call, ...paths });
  if (!verdict.allowed) return { status: "refused", output: verdict.reason };
  const context = { ...toolbox, allows: (call: ToolCall) => toolbox.judge(call).allowed };
  return { status: "completed", output: await tool.run(context, parsed.data) };
}

function bounded(text: string): string {
  const half = OUTPUT_LIMIT / 2;
  return (text.length > OUTPUT_LIMIT ? `${text.slice(0, half)}\n[truncated]\n${text.slice(-half)}` : text)
    .toWellFormed();
}
