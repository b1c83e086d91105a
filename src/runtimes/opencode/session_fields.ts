// What the events of a run and the export of a session have in common.
import * as z from "zod";
import type { Usage } from "../../domain/usage.ts";

/** For a reply that finished with `length`. */
export const CUT_OFF = "The answer was cut off at the model's output limit";

const count = z.number().default(0);

export const Tokens = z.object({
  input: count,
  output: count,
  reasoning: count,
  cache: z.object({ read: count, write: count }).default({ read: 0, write: 0 }),
}).transform(({ cache, ...counts }): Usage => ({ ...counts, cache_read: cache.read, cache_write: cache.write }));

/** OpenCode 1 nests the message; OpenCode 2 does not. */
export const ErrorMessage = z.union([
  z.object({ data: z.object({ message: z.string() }) }).transform(({ data }) => data.message),
  z.object({ message: z.string() }).transform(({ message }) => message),
]);

/** As `provider/model`; null where none is named. */
export const ModelId = z.object({ providerID: z.string(), id: z.string() })
  .transform(({ providerID, id }) => `${providerID}/${id}`).nullable().catch(null);
