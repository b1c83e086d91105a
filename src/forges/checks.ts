import type { Check } from "./pull_request.ts";

/**
 * The checks that count: each workflow's newest run, and the latest of every other check. Those whose name or workflow
 * contains an `ignored` entry, in any case, are left out.
 */
export function currentChecks(checks: readonly Check[], ignored: readonly string[]): Check[] {
  const sourceOf = (check: Check): string =>
    JSON.stringify(
      runIdOf(check) === null
        ? [check.app, check.workflow, check.event, check.name]
        : [check.workflowId ?? check.workflow, check.event],
    );
  const current = [...Map.groupBy(checks, sourceOf).values()].flatMap((group) => {
    const ageOf = (check: Check): number => runIdOf(check) ?? check.id;
    const newest = group.reduce((highest, check) => Math.max(highest, ageOf(check)), -Infinity);
    return withinOneRun(group.filter((check) => ageOf(check) === newest));
  });
  // An empty entry would match every check, and turn any CI green.
  const entries = ignored.filter((entry) => entry.trim() !== "").map((entry) => entry.toLowerCase());
  const isIgnored = (text: string): boolean => entries.some((entry) => text.toLowerCase().includes(entry));
  return current.filter(({ name, workflow }) => !isIgnored(name) && !isIgnored(workflow));
}

/** The run of the forge's own CI that a check is, or belongs to. */
export function runIdOf(check: Check): number | null {
  return check.isWholeRun ? check.id : check.workflowRunId;
}

/** A run's jobs, and the run's own result where no job accounts for it. */
function withinOneRun(checks: Check[]): Check[] {
  const run = checks.find(({ isWholeRun }) => isWholeRun);
  const jobs = checks.filter((check) => check !== run);
  if (!run) return jobs;
  // Two jobs of one name are either two jobs, or two attempts at one. Only the run's own result tells which.
  const latest = [...new Map(jobs.toSorted((a, b) => a.id - b.id).map((job) => [job.name, job])).values()];
  if (run.outcome === "passed") return latest;
  if (run.outcome === "pending" && latest.length < jobs.length) return [...latest, run];
  return jobs.some(({ outcome }) => outcome === run.outcome) ? jobs : [...jobs, run];
}
