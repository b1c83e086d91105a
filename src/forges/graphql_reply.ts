import * as z from "zod";

/** What a GraphQL server sends. A partial answer has both data and errors. */
export const GraphqlReply = z.object({
  data: z.record(z.string(), z.unknown()).nullish(),
  errors: z.array(z.object({ message: z.string(), path: z.array(z.string().or(z.number())).nullish() })).default([]),
});
