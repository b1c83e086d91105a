import { PabloError } from "../platform/errors.ts";
import { type Known, known, unknownBecause } from "../platform/known.ts";
import type { IssueStatus } from "./tracker.ts";

/** The parts of a key like `OPS-12`; null for any other text, which must reach neither a command line nor a query. */
export function splitKey(key: string): { prefix: string; number: number } | null {
  const [, prefix, number] = key.match(/^([a-z0-9]\w*)-(\d+)$/i) ?? [];
  return prefix ? { prefix: prefix.toUpperCase(), number: Number(number) } : null;
}

export function checkedKey(key: string): string {
  if (splitKey(key)) return key;
  throw new PabloError("it is not a key like OPS-12");
}

/** The key in upper case if it has the project's prefix, else null. */
export function ownKey(projectKey: string, key = ""): string | null {
  return splitKey(key)?.prefix === projectKey.toUpperCase() ? key.toUpperCase() : null;
}

/** An entry for every key, from a search that is given the well-formed ones in upper case, and may throw. */
export async function statusOfEach(
  keys: readonly string[],
  search: (keys: string[]) => Promise<Map<string, IssueStatus>>,
): Promise<Map<string, Known<IssueStatus>>> {
  const wanted = [...new Set(keys.filter(splitKey).map((key) => key.toUpperCase()))];
  try {
    const found = wanted.length > 0 ? await search(wanted) : null;
    return new Map(keys.map((key) => {
      const status = found?.get(key.toUpperCase());
      return [key, status ? known(status) : unknownBecause(`${key} was deleted, moved, or is hidden from this login`)];
    }));
  } catch (error) {
    return new Map(keys.map((key) => [key, unknownBecause(error)]));
  }
}
