import { APICallError, InvalidResponseDataError, RetryError } from "ai";
import * as z from "zod";
import { soundsTemporary } from "../../domain/failure_cause.ts";
import { messageOf, summaryOf } from "../../platform/errors.ts";
import { TurnFailure } from "../turn.ts";
import type { Endpoint } from "./endpoint.ts";

/** Gateways report an upstream failure inside a stream that began with HTTP 200. */
const StreamedError = z.object({ message: z.string(), code: z.unknown().optional() });

const OUTAGE_STATUSES = [500, 502, 503, 504, 529];

/** Names what went wrong in a model call. */
export function providerFailure({ label, baseUrl, model, keys, keyVariable }: Endpoint, thrown: unknown): TurnFailure {
  const error = RetryError.isInstance(thrown) ? thrown.lastError : thrown;
  const streamed = StreamedError.safeParse(error).data;
  const status = APICallError.isInstance(error) ? error.statusCode : Number(streamed?.code) || undefined;
  const said = summaryOf(keys.redact(streamed?.message ?? messageOf(error)));
  if (status === 401 || status === 403) {
    const problem = keys.get(keyVariable) ? `refused the key in ${keyVariable}` : `wants a key in ${keyVariable}`;
    return new TurnFailure("authentication_failed", `${label} ${problem} (HTTP ${status}): ${said}`);
  }
  if (status === 402 || status === 429) {
    const limit = status === 402 ? "quota" : "rate limit";
    return new TurnFailure("rate_limited", `The ${limit} of ${label} was reached (HTTP ${status}): ${said}`, true);
  }
  if (status === 404) {
    const problem = `Cannot find the model "${model}" at ${baseUrl}`;
    return new TurnFailure("provider_error", `${problem} (HTTP 404); check both: ${said}`);
  }
  if (status !== undefined && status >= 300) {
    const isTemporary = OUTAGE_STATUSES.includes(status) || soundsTemporary(said);
    return new TurnFailure("provider_error", `${label} answered with HTTP ${status}: ${said}`, isTemporary);
  }
  if (APICallError.isInstance(error) || InvalidResponseDataError.isInstance(error) || error instanceof TypeError) {
    // With a good status the library only says that it could not process the response.
    const cause = status === undefined ? said : "the reply broke off";
    return new TurnFailure("network_error", `No complete answer from ${label} (network error): ${cause}`, true);
  }
  return new TurnFailure("provider_error", `${label} reported an error: ${said}`, soundsTemporary(said));
}
