import { currentChecks } from "../../forges/checks.ts";
import type { At, Forge } from "../../forges/forge.ts";
import type { Check } from "../../forges/pull_request.ts";
import { summaryOf } from "../../platform/errors.ts";
import type { SeenChecks } from "../../runs/seen_checks.ts";
import { paragraphs, section, truncate } from "./bounded_text.ts";
import type { CuedLine } from "./rank_lines.ts";
import { differencesFrom, excerptOf, failAlike, LogReducer } from "./reduce_log.ts";

const MOST_SHOWN = 3;
const MOST_READ = 12;
const LIST_LIMIT = 2000;
/** For all the jobs that fail like an earlier one. Past it they are only named. */
const DIFFERENCES_LIMIT = 1200;

/** The failed checks, and the reduced logs of the first few that ran on the forge's own CI and failed differently. */
export async function describeFailedChecks(
  forge: Forge,
  at: At,
  { checks, checksError }: SeenChecks,
  ignoredChecks: readonly string[],
): Promise<string> {
  if (checksError) return `The checks could not be read: ${checksError}`;
  if (checks === null) return "The checks of the latest push are not shown yet.";
  const failed = currentChecks(checks, ignoredChecks).filter((check) => check.outcome === "failed");
  if (failed.length === 0) return "No check is failing at the moment.";

  const list = failed.map((check) => `- ${titleOf(check)}: ${check.state}${check.url ? `, ${check.url}` : ""}`);
  return paragraphs(
    section(`Failed checks (${failed.length})`, truncate(list.join("\n"), LIST_LIMIT)),
    await describeLogs(forge, at, oneOfEachMatrixFirst(failed.filter(({ workflowRunId }) => workflowRunId !== null))),
  );
}

async function describeLogs(forge: Forge, at: At, jobs: readonly Check[]): Promise<string> {
  const shown: { job: Check; lines: CuedLine[] | null; text: string }[] = [];
  let room = DIFFERENCES_LIMIT;
  let read = 0;
  for (const job of jobs.slice(0, MOST_READ)) {
    if (shown.length === MOST_SHOWN) break;
    read++;
    const reducer = new LogReducer();
    try {
      await forge.fetchJobLog(at, job, (text) => reducer.write(text));
    } catch (error) {
      shown.push({ job, lines: null, text: `The log could not be fetched: ${summaryOf(error)}` });
      continue;
    }
    const lines = reducer.end();
    const twin = shown.find((earlier) => earlier.lines && failAlike(earlier.lines, lines));
    if (!twin) {
      shown.push({ job, lines, text: excerptOf(lines) || "The log is empty." });
      continue;
    }
    const differences = differencesFrom(twin.lines ?? [], lines, Math.min(room, DIFFERENCES_LIMIT / 2));
    room -= differences.length;
    const note = `### ${titleOf(job)} (job ${job.id}) fails alike`;
    twin.text = paragraphs(twin.text, differences ? `${note}. Among the lines that differ:\n${differences}` : note);
  }
  return paragraphs(
    read < jobs.length ? `[truncated] The logs of ${jobs.length - read} of these jobs were not read.` : "",
    ...shown.map(({ job, text }) => section(`Log of ${titleOf(job)} (run ${job.workflowRunId}, job ${job.id})`, text)),
  );
}

/** So that twenty jobs named `test (…)` do not push out the one named `lint`. */
function oneOfEachMatrixFirst(jobs: readonly Check[]): Check[] {
  const matrices = Map.groupBy(jobs, (job) => titleOf(job).replace(/:? [([].*| \d+\/\d+$/, ""));
  return [...matrices.values()].flatMap((matrix) => matrix.map((job, turn) => ({ job, turn })))
    .sort((a, b) => a.turn - b.turn).map(({ job }) => job);
}

function titleOf({ workflow, name }: Check): string {
  return truncate(workflow ? `${workflow} / ${name}` : name, 200);
}
