import { MINUTE_MS } from "../../platform/clock.ts";
import { type GroupResult, runInGroup } from "../../platform/process_group.ts";
import type { At } from "../forge.ts";
import type { Check } from "../pull_request.ts";
import { ghFailure, restPath, UNATTENDED } from "./gh.ts";

const KEEP_COLOURS = "--allow-escape-sequences";
const TIME_LIMIT_MS = 5 * MINUTE_MS;

/** The raw log of a finished Actions job. `gh run view --log` would wait for the run's other jobs too. */
export async function fetchJobLog({ host, repository }: At, job: Check, onText: (text: string) => void): Promise<void> {
  const path = restPath(repository, `actions/jobs/${job.id}/logs`);
  const download = (...flags: string[]): Promise<GroupResult> =>
    runInGroup(host, ["gh", "api", "--hostname", repository.host, path, ...flags], {
      cwd: "/",
      env: UNATTENDED,
      timeoutMs: TIME_LIMIT_MS,
      onStdout: onText,
    });
  // A new gh refuses a coloured log without this flag. An old one refuses the flag, before sending anything.
  let result = await download(KEEP_COLOURS);
  if (result.stderr.includes(`unknown flag: ${KEEP_COLOURS}`)) result = await download();
  if (result.code !== 0) throw ghFailure(repository, result);
}
