import * as z from "zod";
import type { Check } from "./pull_request.ts";

/** Checks that PABLO wrote to a file of its own. */
export const storedChecks: z.ZodType<Check[]> = z.array(z.object({
  id: z.number(),
  app: z.string(),
  workflow: z.string(),
  workflowId: z.string().optional(),
  event: z.string(),
  name: z.string(),
  outcome: z.enum(["failed", "passed", "pending", "blocked"]),
  state: z.string(),
  url: z.string().nullable(),
  workflowRunId: z.number().nullable(),
  isWholeRun: z.literal(true).optional(),
  awaits: z.string().optional(),
}));
