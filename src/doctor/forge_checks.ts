import { reachForge } from "../forges/forge.ts";
import { projectContext } from "../tasks/project_context.ts";
import { type Diagnosis, fail } from "./check.ts";
import type { Examination } from "./examination.ts";

/** Silent unless a login that works is refused something that polls need. */
export async function checkForgeAccess({ host, config }: Examination): Promise<Diagnosis[]> {
  const findings = await Promise.all(config.projects.map(async (project) => {
    // A repository that cannot be found is reported by the project's own jobs.
    const reached = await reachForge(projectContext(host, config, project)).catch(() => null);
    const gap = await reached?.forge.findAccessGap?.(reached.at);
    return gap ? [fail(`${project.name} token`, gap.message, gap.hint)] : [];
  }));
  return findings.flat();
}
