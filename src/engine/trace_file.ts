import { dirname } from "node:path";
import { systemMessageOf } from "../platform/errors.ts";
import { absolutePath, type Host } from "../platform/host.ts";
import { SetupError } from "./setup_error.ts";
import type { TurnEvent } from "./turn.ts";

/** The trace that each agent run leaves in its folder. */
export const RUN_TRACE_FILE = "trace.jsonl";

type TraceFields = Record<string, unknown>;

export interface TraceFile {
  /** Adds one line. `ids` says which run and span the event belongs to. */
  record(ids: TraceFields, event: TurnEvent): void;
}

export interface TraceOptions {
  captureContent: boolean;
  redact(text: string): string;
}

/** Creates an empty file that only its owner can read, and returns its path. An existing file is never touched. */
export function createTraceFile(host: Host, given: string): string {
  const path = absolutePath(host, given);
  try {
    Deno.mkdirSync(dirname(path), { recursive: true });
    Deno.writeTextFileSync(path, "", { createNew: true, mode: 0o600 });
    return path;
  } catch (error) {
    const message = `Cannot create the trace "${given}": ${systemMessageOf(error)}`;
    throw new SetupError("invalid_arguments", message, "Name a file that does not exist yet.");
  }
}

export function openTrace(host: Host, given: string, { captureContent, redact }: TraceOptions): TraceFile {
  const path = createTraceFile(host, given);
  let broken = false;
  return {
    record(ids: TraceFields, event: TurnEvent): void {
      const fields = fieldsOf(event);
      if (!fields || broken) return;
      const content = captureContent ? fields.content : undefined;
      const line = JSON.stringify({ time: host.now().toISOString(), type: event.type, ...ids, ...fields, content });
      try {
        Deno.writeTextFileSync(path, `${redact(line)}\n`, { append: true, create: false });
      } catch (error) {
        broken = true;
        host.warn(`The trace "${given}" is incomplete: ${systemMessageOf(error)}`);
      }
    },
  };
}

/** All that a user, a model or a file said goes under `content`. */
function fieldsOf(event: TurnEvent): TraceFields | null {
  switch (event.type) {
    case "run_started":
      return { content: { prompt: event.prompt } };
    case "model_started":
      return { call: event.call, model: event.model };
    case "model_finished":
      return { usage: event.usage, cost: event.cost, content: { text: event.text } };
    case "context_shortened":
      return {};
    case "tool_started":
      return { tool: event.tool.name, tool_call_id: event.tool.id, content: { input: event.tool.input } };
    case "tool_finished": {
      const { tool, status, output } = event;
      return { tool: tool.name, tool_call_id: tool.id, status, content: { output } };
    }
    case "run_finished": {
      const { outcome, error, usage, cost, answer } = event.result;
      return { outcome, error: error?.code ?? null, usage, cost, content: { answer, error: error?.message ?? null } };
    }
    default:
      return null;
  }
}
