import { totalTokens } from "../domain/usage.ts";
import { summaryOf } from "../platform/errors.ts";
import { printable } from "../platform/printable.ts";
import type { ToolResult, TurnEvent, TurnResult } from "./turn.ts";

/** One line on a tool call or a shortening, or null for other events. */
export function progressLine(event: TurnEvent): string | null {
  if (event.type === "context_shortened") return "Shortened the conversation to fit the model's context";
  if (event.type === "tool_started") return printable(`→ ${event.tool.title}`);
  return event.type === "tool_finished" && event.status !== "completed" ? `  ${toolProblem(event)}` : null;
}

export function toolProblem({ status, output }: ToolResult): string {
  // After its first sentence, a refusal goes on to tell the model what it may run instead.
  const cause = status === "refused" ? output.split(/(?<=\w\.) /, 1)[0] : output;
  return printable(`${status}: ${summaryOf(cause)}`);
}

/** Such as `3 model calls, 2 tool calls, 1,450 tokens, $0.0041`. */
export function accountLine({ modelCalls, toolCalls, usage, cost }: TurnResult): string {
  const counted = (count: number, noun: string): string =>
    `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
  return [
    counted(modelCalls, "model call"),
    counted(toolCalls, "tool call"),
    ...(usage ? [counted(totalTokens(usage), "token")] : []),
    ...(cost === null ? [] : [`$${cost.toFixed(4)}`]),
  ].join(", ");
}
