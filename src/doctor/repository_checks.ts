import { differs } from "../compiler/plan_folder.ts";
import { type Compilation, compileSources } from "../compiler/repository/compile_sources.ts";
import { ignoredOutputWarning } from "../compiler/repository/ignored_files.ts";
import { findRepository, type LoadedRepository } from "../compiler/repository/load_repository.ts";
import { planRepository } from "../compiler/repository/plan_repository.ts";
import { inOrder, type SourceProblem } from "../compiler/repository/problem.ts";
import { PROBE_LIMIT_MS } from "../dispatch/tool_probes.ts";
import { SOURCE_KINDS } from "../domain/repository_set.ts";
import { summaryOf } from "../platform/errors.ts";
import type { Host } from "../platform/host.ts";
import { collapseHome } from "../platform/paths.ts";
import { runInGroup } from "../platform/process_group.ts";
import { findProgram } from "../platform/program.ts";
import { abridged, plural } from "../platform/wording.ts";
import { type TargetName, TARGETS } from "../runtimes/registry.ts";
import { COMPILED_FOLDER } from "../runtimes/shared/guard_contract.ts";
import type { TargetInfo } from "../runtimes/target.ts";
import { type Diagnosis, fail, MEND_AND_RECHECK, ok, warn } from "./check.ts";

const MOST_NAMED = 3;

/** What a teammate needs for the agents of the repository around the working directory. Empty outside one. */
export async function checkRepository(host: Host): Promise<Diagnosis[]> {
  const repository = await findRepository(host);
  if (!repository) return [];
  const compilation = await compileSources(repository, repository.settings);
  if (compilation.problems.length > 0) return asFailures("sources", compilation.problems);
  const rest = await Promise.all([
    checkDrift(host, repository.top, compilation),
    checkPabloOnPath(host, compilation),
    ...repository.settings.targets.map((target) => checkTrust(host, repository.top, target)),
  ]);
  const warnings = compilation.warnings.map((warning) => warn("sources", warning, MEND_AND_RECHECK));
  return [describeSources(repository), ...warnings, ...rest.flat()];
}

function asFailures(name: string, problems: readonly SourceProblem[]): Diagnosis[] {
  return inOrder(problems).map(({ file, line, message, hint }) =>
    fail(name, `${file}:${line}: ${message}`, hint ?? MEND_AND_RECHECK)
  );
}

function describeSources({ sources, settings }: LoadedRepository): Diagnosis {
  const counts = SOURCE_KINDS.map((kind) => plural(sources.filter((source) => source.kind === kind).length, kind));
  return ok("sources", `${counts.join(", ")}, for ${settings.targets.join(", ")}`);
}

async function checkDrift(host: Host, top: string, compilation: Compilation): Promise<Diagnosis[]> {
  const name = "compiled files";
  const { files, problems } = await planRepository(top, compilation);
  if (problems.length > 0) return asFailures(name, problems);
  const changed = files.filter(differs).map(({ path }) => path);
  if (changed.length > 0) {
    return [fail(name, `out of date: ${abridged(changed, MOST_NAMED)}`, "Run pablo compile, and commit the result.")];
  }
  const ignored = await ignoredOutputWarning(host, top, compilation);
  return [ignored ? warn(name, ignored.message, ignored.hint) : ok(name, "up to date")];
}

async function checkPabloOnPath(host: Host, { files }: Compilation): Promise<Diagnosis[]> {
  const name = "pablo on PATH";
  const guarded = [
    ...new Set(files.filter(({ path }) => path.startsWith(COMPILED_FOLDER)).map(({ source }) => source)),
  ];
  if (guarded.length === 0) return [ok(name, "not needed, since no agent uses the guard")];
  const program = findProgram(host, "pablo");
  if (!program) {
    const message = `not found, so these can only read: ${abridged(guarded, MOST_NAMED)}`;
    return [fail(name, message, "Put this executable in a folder on PATH, under the name pablo.")];
  }
  const shown = collapseHome(program, host.env);
  // A release from before the compiler refuses every call of a repository's agent.
  const probe = await runInGroup(host, [program, "compile:init", "--help"], { cwd: "/", timeoutMs: PROBE_LIMIT_MS })
    .catch(() => null);
  if (probe?.code === 0 && probe.stdout.includes("compile:init")) return [ok(name, shown)];
  return [
    fail(name, `${shown} is too old or does not run, so guarded calls are refused`, "Replace it with this executable."),
  ];
}

async function checkTrust(host: Host, top: string, target: TargetName): Promise<Diagnosis[]> {
  const { label, loadTrust }: TargetInfo = TARGETS[target];
  if (!loadTrust) return [];
  const name = `${label} trust`;
  try {
    const lacks = (await loadTrust())(host, top);
    // Warnings only: a teammate may not use this program at all.
    return lacks.length > 0
      ? lacks.map(({ missing, remedy }) => warn(name, missing, remedy))
      : [ok(name, "nothing is missing")];
  } catch (error) {
    return [warn(name, `cannot be told: ${summaryOf(error)}`, MEND_AND_RECHECK)];
  }
}
