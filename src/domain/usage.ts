/** Token counts under the names that run records and the analytics log use. `input` excludes cached tokens. */
export interface Usage {
  input: number;
  output: number;
  reasoning: number;
  cache_read: number;
  cache_write: number;
}

/** Null when nothing was reported, which is not the same as nothing used. */
export function sumUsage(parts: readonly Usage[]): Usage | null {
  if (parts.length === 0) return null;
  const total = (kind: keyof Usage): number => parts.reduce((sum, part) => sum + part[kind], 0);
  return {
    input: total("input"),
    output: total("output"),
    reasoning: total("reasoning"),
    cache_read: total("cache_read"),
    cache_write: total("cache_write"),
  };
}

export function totalTokens({ input, output, reasoning, cache_read, cache_write }: Usage): number {
  return input + output + reasoning + cache_read + cache_write;
}
