import { SetupError } from "./setup_error.ts";

/** A place in a W3C trace. */
export interface TraceContext {
  traceId: string;
  spanId: string;
  flags: string;
  state: string | null;
}

const TRACEPARENT = /^00-(?!0{32})([0-9a-f]{32})-(?!0{16})([0-9a-f]{16})-([0-9a-f]{2})$/;
const STATE_MEMBER = /^[a-z0-9][a-z0-9_*/@-]*=[ -+\--<>-~]+$/;
const LONGEST_STATE = 512;

export function randomId(digits: 16 | 32): string {
  return crypto.getRandomValues(new Uint8Array(digits / 2)).toHex();
}

export function parseTraceContext(parent: string | undefined, state: string | undefined): TraceContext | null {
  if (parent === undefined) {
    if (state === undefined) return null;
    throw new SetupError("invalid_arguments", "Cannot use --tracestate without --traceparent");
  }
  const [, traceId, spanId, flags] = TRACEPARENT.exec(parent) ?? [];
  if (!traceId || !spanId || !flags) {
    throw new SetupError(
      "invalid_arguments",
      `Cannot use --traceparent "${parent}": it is not 00-<32 hex digits>-<16 hex digits>-<2 hex digits>`,
    );
  }
  const members = state?.split(",").map((member) => member.trim()).filter(Boolean) ?? [];
  if ((state?.length ?? 0) > LONGEST_STATE || !members.every((member) => STATE_MEMBER.test(member))) {
    throw new SetupError(
      "invalid_arguments",
      `Cannot use --tracestate "${state}": it is not a list of key=value of at most ${LONGEST_STATE} characters`,
    );
  }
  return { traceId, spanId, flags, state: members.join(",") || null };
}

/** A new span below the caller's, or the first of a new trace. */
export function startSpan(parent: TraceContext | null): TraceContext {
  return { ...(parent ?? { traceId: randomId(32), flags: "00", state: null }), spanId: randomId(16) };
}

export function traceHeaders({ traceId, spanId, flags, state }: TraceContext): Record<string, string> {
  return { traceparent: `00-${traceId}-${spanId}-${flags}`, ...(state ? { tracestate: state } : {}) };
}
