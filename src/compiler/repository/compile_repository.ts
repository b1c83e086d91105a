import { dirname, join } from "node:path";
import { writeFileAtomically } from "../../platform/atomic_file.ts";
import { compactTimestamp } from "../../platform/clock.ts";
import { PabloError } from "../../platform/errors.ts";
import { isSymlink, readText } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { COMPILED_FOLDER } from "../../runtimes/shared/guard_contract.ts";
import { applyPlans, lockFolder } from "../apply_plans.ts";
import { differs, type PlannedFile } from "../plan_folder.ts";
import { worthReporting } from "../report.ts";
import { compileSources, type TargetResult } from "./compile_sources.ts";
import { ignoredOutputWarning } from "./ignored_files.ts";
import { loadRepository } from "./load_repository.ts";
import { MANIFEST_FILE, readManifest } from "./manifest.ts";
import { planRepository } from "./plan_repository.ts";
import { inOrder, problemsOf, type SourceProblem } from "./problem.ts";

export interface CompileOutcome {
  results: TargetResult[];
  files: readonly PlannedFile[];
  /** With any of these, nothing was written and the rest is empty. */
  problems: SourceProblem[];
}

const EDITED_FOLDER = `${COMPILED_FOLDER}/edited`;

/** Compiles the sources of the repository at `top` and, unless it only checks, writes every target's files. */
export async function compileRepository(host: Host, top: string, { check = false } = {}): Promise<CompileOutcome> {
  const failed = (problems: SourceProblem[]): CompileOutcome => ({
    results: [],
    files: [],
    problems: inOrder(problems),
  });
  const repository = await loadRepository(host, top);
  const compilation = await compileSources(repository, repository.settings);
  for (const warning of compilation.warnings) host.warn(warning);
  try {
    readManifest(top);
  } catch (error) {
    return failed([...compilation.problems, ...problemsOf(error, MANIFEST_FILE)]);
  }

  const manifest = readText(join(top, MANIFEST_FILE));
  let plan = await planRepository(top, compilation);
  if (compilation.problems.length + plan.problems.length > 0) {
    return failed([...compilation.problems, ...plan.problems]);
  }
  if (!check && plan.files.some(differs)) {
    using _lock = await lockFolder(host, join(top, COMPILED_FOLDER));
    // Another compile, such as a watch, may have finished in the meantime.
    if (readText(join(top, MANIFEST_FILE)) !== manifest) plan = await planRepository(top, compilation);
    if (plan.problems.length > 0) return failed(plan.problems);
    applyPlans([{ folder: top, files: plan.files }], (_, path) => keepCopy(host, top, path));
    const ignored = await ignoredOutputWarning(host, top, compilation);
    if (ignored) host.warn(`${ignored.message}\n${ignored.hint}`);
  }
  return { results: compilation.results, files: worthReporting(plan.files, MANIFEST_FILE), problems: [] };
}

function keepCopy(host: Host, top: string, path: string): void {
  const copy = `${EDITED_FOLDER}/${compactTimestamp(host.now())}-${host.now().getMilliseconds()}/${path}`;
  const ignoreFile = join(top, EDITED_FOLDER, ".gitignore");
  if ([ignoreFile, dirname(ignoreFile)].some(isSymlink)) {
    throw new PabloError(`Cannot keep a copy of "${path}": "${EDITED_FOLDER}" is a link`, { hint: "Remove the link." });
  }
  writeFileAtomically(join(top, copy), Deno.readFileSync(join(top, path)));
  writeFileAtomically(ignoreFile, "*\n");
  host.warn(`"${path}" was edited by hand; that version is now "${copy}". To keep a change, make it in the source`);
}
