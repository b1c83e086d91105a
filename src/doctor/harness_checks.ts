import { inspectConnection } from "../install/harnesses/connection.ts";
import { listHarnesses } from "../install/harnesses/harnesses.ts";
import { type Diagnosis, ok, warn } from "./check.ts";
import type { Examination } from "./examination.ts";

/** Each of the user's harnesses should reach PABLO in one way at most: the skill or the MCP server, not both. */
export async function checkHarnesses({ host, platform }: Examination): Promise<Diagnosis[]> {
  const name = "access paths";
  const connections = (await listHarnesses(host, platform)).map((harness) => inspectConnection(host, harness));
  const warnings = connections.flatMap(({ label, problem }) =>
    problem ? [warn(name, `${label}: ${problem.message}`, problem.hint)] : []
  );
  if (warnings.length > 0) return warnings;
  const labels = connections.filter(({ status }) => status !== "not-connected").map(({ label }) => label);
  return [ok(name, labels.length > 0 ? `one each for ${labels.join(", ")}` : "no harness is connected")];
}
