import type { z } from "zod";
import type { ForTarget } from "../../domain/repository_set.ts";
import { PabloError } from "../../platform/errors.ts";

/** The source's `gemini` block. Gemini CLI skips a file that fails its schema and still exits 0, so it is checked here. */
export function readBlock<T>(definition: ForTarget, schema: z.ZodType<T>): T {
  const { data, error } = schema.safeParse(definition.own);
  const issue = error?.issues[0];
  if (!issue) return data as T;
  const isUnknown = issue.code === "unrecognized_keys";
  const key = String(isUnknown ? issue.keys[0] : issue.path[0]);
  throw unloadable(definition, key, isUnknown ? "it knows no such key" : issue.message);
}

export function unloadable(definition: ForTarget, key: string, cause: string): PabloError {
  return new PabloError(
    `${definition.originOfOwn(key)}: Gemini CLI would not load the file with this "${key}": ${cause}`,
    {
      hint: 'Correct it in the "gemini" block, or remove it.',
    },
  );
}
