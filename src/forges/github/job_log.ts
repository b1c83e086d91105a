import type { Host } from "../../platform/host.ts";
import type { Repository } from "../pull_request.ts";
import { ghApi, ghFailure, restPath } from "./gh.ts";

const KEEP_COLOURS = "--allow-escape-sequences";

/** The raw log of a finished Actions job. `gh run view --log` would wait for the run's other jobs too. */
export async function fetchJobLog(host: Host, repository: Repository, jobId: number): Promise<string> {
  const path = restPath(repository, `actions/jobs/${jobId}/logs`);
  // A new gh refuses a coloured log without this flag. An old one refuses the flag, before sending anything.
  let result = await ghApi(host, repository, [path, KEEP_COLOURS]);
  if (result.stderr.includes(`unknown flag: ${KEEP_COLOURS}`)) result = await ghApi(host, repository, [path]);
  if (result.code !== 0) throw ghFailure(repository, result);
  return result.stdout;
}
