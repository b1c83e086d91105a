import type { Check } from "./pull_request.ts";

/** The latest run of each check, without those whose name or workflow contains an `ignored` entry in any case. */
export function currentChecks(checks: readonly Check[], ignored: readonly string[]): Check[] {
  const latest = new Map<string, Check>();
  for (const check of checks) {
    const key = JSON.stringify([check.app, check.workflow, check.event, check.name]);
    if (check.id > (latest.get(key)?.id ?? -Infinity)) latest.set(key, check);
  }
  // An empty entry would match every check, and turn any CI green.
  const entries = ignored.filter((entry) => entry.trim() !== "").map((entry) => entry.toLowerCase());
  const isIgnored = (text: string): boolean => entries.some((entry) => text.toLowerCase().includes(entry));
  return [...latest.values()].filter(({ name, workflow }) => !isIgnored(name) && !isIgnored(workflow));
}
