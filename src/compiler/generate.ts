import { basename, join } from "node:path";
import type { AgentSet } from "../domain/agent_set.ts";
import { writeFileAtomically } from "../platform/atomic_file.ts";
import { compactTimestamp } from "../platform/clock.ts";
import { realPath } from "../platform/files.ts";
import { absolutePath, type Host } from "../platform/host.ts";
import { hasHome } from "../platform/paths.ts";
import { generatedFolder } from "../runtimes/generated_folder.ts";
import { RUNTIME_NAMES, type RuntimeName, RUNTIMES } from "../runtimes/registry.ts";
import { applyPlans, type FolderPlan, lockFolder } from "./apply_plans.ts";
import { type AgentSetOptions, loadAgentSet } from "./load_agent_set.ts";
import { MANIFEST_NAME } from "./manifest.ts";
import { differs, planFolder, type WantedFolder, wantedFolder } from "./plan_folder.ts";
import { type GenerationReport, statusOf, worthReporting } from "./report.ts";

export interface GenerationOptions extends AgentSetOptions {
  runtimes: readonly RuntimeName[];
  /** A root that replaces `~/.pablo/runtime`. */
  outputDir?: string;
  /** Only compare. */
  check?: boolean;
}

interface Output {
  runtime: RuntimeName;
  folder: string;
  wanted: WantedFolder;
}

/** Compiles the templates and writes each runtime's files. If anything fails, no runtime's files change. */
export async function generateAgents(host: Host, options: GenerationOptions): Promise<GenerationReport> {
  const set = await loadAgentSet(host, options);
  if (options.agentsDir === undefined || !writesInstalledFiles(host, options)) {
    return await generateFrom(host, set, options);
  }
  // Tasks need PABLO's own agents, compiled without that folder's profiles.
  const installed = await loadAgentSet(host, { trackers: options.trackers, forges: options.forges });
  const kept = installed.agents.filter(({ name }) => !set.agents.some((agent) => agent.name === name));
  return await generateFrom(host, { ...installed, agents: [...kept, ...set.agents] }, options);
}

function writesInstalledFiles(host: Host, { outputDir }: GenerationOptions): boolean {
  if (outputDir === undefined) return true;
  return hasHome(host.env) && realPath(absolutePath(host, outputDir)) === realPath(host.paths.runtime);
}

export function runtimeFolder(host: Host, runtime: RuntimeName): string {
  return generatedFolder(host, RUNTIMES[runtime]);
}

/** As {@link generateAgents}, for a set that is compiled already. */
export async function generateFrom(host: Host, set: AgentSet, options: GenerationOptions): Promise<GenerationReport> {
  const { runtimes, outputDir, check = false } = options;
  const outputs = await Promise.all(
    RUNTIME_NAMES.filter((runtime) => runtimes.includes(runtime)).map(async (runtime): Promise<Output> => ({
      runtime,
      folder: outputDir ? join(absolutePath(host, outputDir), RUNTIMES[runtime].folder) : runtimeFolder(host, runtime),
      wanted: wantedFolder((await RUNTIMES[runtime].loadEmitter()).emit(set)),
    })),
  );
  let plans = planAll(outputs);
  if (!check && plans.some(({ files }) => files.some(differs))) {
    using locks = new DisposableStack();
    for (const { folder, files } of plans) if (files.length > 0) locks.use(await lockFolder(host, folder));
    // Another launch may have done the work in the meantime.
    plans = planAll(outputs);
    applyPlans(plans, (folder, path) => keepInTrash(host, folder, path));
  }
  return {
    files: plans.flatMap(({ runtime, folder, files }) =>
      worthReporting(files, MANIFEST_NAME).map((file) => ({
        runtime,
        path: join(folder, file.path),
        status: statusOf(file, check),
      }))
    ),
  };
}

function planAll(outputs: readonly Output[]): (Output & FolderPlan)[] {
  return outputs.map((output) => ({ ...output, files: planFolder(output.folder, output.wanted) }));
}

function keepInTrash(host: Host, folder: string, path: string): void {
  const target = join(folder, path);
  // Pruning reads a trashed folder's age from this name.
  const time = `${compactTimestamp(host.now())}-${host.now().getMilliseconds()}`;
  const copy = join(host.paths.trash, "generated", time, basename(folder), path);
  writeFileAtomically(copy, Deno.readFileSync(target));
  host.warn(`"${target}" was edited by hand; that version is now "${copy}". To keep a change, put it in a template`);
}
