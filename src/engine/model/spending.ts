import type { LanguageModelUsage } from "ai";
import * as z from "zod";
import { sumUsage } from "../../domain/usage.ts";
import type { Spending } from "../turn.ts";

const Dollars = z.number().min(0);

/** With the user's own provider key, OpenRouter's `cost` is only its fee, and the provider bills the rest. */
const Cost = z.union([
  z.object({ is_byok: z.literal(true), cost: Dollars, cost_details: z.object({ upstream_inference_cost: Dollars }) })
    .transform(({ cost, cost_details: details }) => cost + details.upstream_inference_cost),
  z.object({ is_byok: z.literal(false).nullish(), cost: Dollars }).transform(({ cost }) => cost),
]);

export function spendingOf(
  { raw, inputTokenDetails: input, outputTokenDetails: output }: LanguageModelUsage,
): Spending {
  const cost = Cost.safeParse(raw).data ?? null;
  // The library reads a missing count as zero.
  if (typeof raw?.prompt_tokens !== "number" || typeof raw.completion_tokens !== "number") return { usage: null, cost };
  const count = (tokens = 0): number => Math.max(0, Math.round(tokens));
  const usage = {
    input: count(input.noCacheTokens),
    output: count(output.textTokens),
    reasoning: count(output.reasoningTokens),
    cache_read: count(input.cacheReadTokens),
    cache_write: count(input.cacheWriteTokens),
  };
  return { usage, cost };
}

/** A total is known only when every part of it is. */
export function totalSpending(calls: readonly Spending[]): Spending {
  const usages = calls.flatMap(({ usage }) => usage ?? []);
  const costs = calls.flatMap(({ cost }) => cost ?? []);
  const isWhole = (parts: unknown[]): boolean => parts.length > 0 && parts.length === calls.length;
  return {
    usage: isWhole(usages) ? sumUsage(usages) : null,
    cost: isWhole(costs) ? costs.reduce((a, b) => a + b) : null,
  };
}
