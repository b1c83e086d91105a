import { join } from "node:path";
import type { Config } from "../config/config.ts";
import type { AgentSet } from "../domain/agent_set.ts";
import { PabloError, systemMessageOf } from "../platform/errors.ts";
import { removePath } from "../platform/files.ts";
import { absolutePath, type Host } from "../platform/host.ts";
import { acquireLock, type Lock } from "../platform/lock.ts";
import { generatedFolder } from "../runtimes/generated_folder.ts";
import { RUNTIME_NAMES, type RuntimeName, RUNTIMES } from "../runtimes/registry.ts";
import { TRACKER_NAMES, type TrackerName } from "../trackers/tracker_name.ts";
import { applyPlans, type FolderPlan } from "./apply_plans.ts";
import { type AgentSetOptions, loadAgentSet } from "./load_agent_set.ts";
import { MANIFEST_NAME } from "./manifest.ts";
import { differs, planFolder, type PlannedFile, type WantedFolder, wantedFolder } from "./plan_folder.ts";
import type { FileStatus, GenerationReport } from "./report.ts";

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

const LOCK_WAIT_MS = 60_000;

/** Compiles the templates and writes each runtime's files. If anything fails, no runtime's files change. */
export async function generateAgents(host: Host, options: GenerationOptions): Promise<GenerationReport> {
  return await generateFrom(host, await loadAgentSet(host, options), options);
}

/** For every launch: the agent set, and the configured runtime's folder, regenerated if it was out of date. */
export async function ensureGenerated(host: Host, config: Config): Promise<{ set: AgentSet; folder: string }> {
  const runtime = config.setting("agent_runtime");
  const set = await loadAgentSet(host, { trackers: trackersInUse(config) });
  await generateFrom(host, set, { runtimes: [runtime] });
  return { set, folder: runtimeFolder(host, runtime) };
}

export function runtimeFolder(host: Host, runtime: RuntimeName): string {
  return generatedFolder(host, RUNTIMES[runtime]);
}

export function trackersInUse(config: Config): TrackerName[] {
  return TRACKER_NAMES.filter((name) => config.projects.some((project) => project.issue_tracker.provider === name));
}

async function generateFrom(host: Host, set: AgentSet, options: GenerationOptions): Promise<GenerationReport> {
  const { runtimes, outputDir, check = false } = options;
  const outputs = await Promise.all(
    RUNTIME_NAMES.filter((runtime) => runtimes.includes(runtime)).map(async (runtime): Promise<Output> => ({
      runtime,
      folder: outputDir ? join(absolutePath(host, outputDir), RUNTIMES[runtime].folder) : runtimeFolder(host, runtime),
      wanted: await wantedFolder((await RUNTIMES[runtime].loadEmitter()).emit(set)),
    })),
  );
  let plans = await planAll(outputs);
  if (!check && plans.some(({ files }) => files.some(differs))) {
    using locks = new DisposableStack();
    for (const { folder, files } of plans) if (files.length > 0) locks.use(await lockFolder(folder));
    // Another launch may have done the work in the meantime.
    plans = await planAll(outputs);
    applyPlans(host, plans);
  }
  return {
    files: plans.flatMap(({ runtime, folder, files }) =>
      worthReporting(files).map((file) => ({ runtime, path: join(folder, file.path), status: statusOf(file, check) }))
    ),
  };
}

function planAll(outputs: readonly Output[]): Promise<(Output & FolderPlan)[]> {
  return Promise.all(
    outputs.map(async (output) => ({ ...output, files: await planFolder(output.folder, output.wanted) })),
  );
}

/** The lock's file goes with the lock, so that the folder holds nothing but output. */
async function lockFolder(folder: string): Promise<Lock> {
  const path = join(folder, ".pablo-lock");
  const lock = await acquireLock(path, LOCK_WAIT_MS).catch((error: unknown) => {
    if (error instanceof PabloError) throw error;
    throw new PabloError(`Cannot write to "${folder}": ${systemMessageOf(error)}`, {
      hint: "Check that it is a folder that you can write to. Nothing was changed.",
      cause: error,
    });
  });
  return {
    [Symbol.dispose](): void {
      using _held = lock;
      removePath(path);
    },
  };
}

/** The manifest follows the other files, so it is news only when it alone is wrong. */
function worthReporting(files: readonly PlannedFile[]): readonly PlannedFile[] {
  const others = files.filter(({ path }) => path !== MANIFEST_NAME);
  return files.some(differs) && !others.some(differs) ? files : others;
}

function statusOf({ wanted, found }: PlannedFile, check: boolean): FileStatus {
  if (wanted === found) return "unchanged";
  if (wanted === null) return check ? "leftover" : "removed";
  if (found === null) return check ? "missing" : "created";
  return check ? "stale" : "updated";
}
