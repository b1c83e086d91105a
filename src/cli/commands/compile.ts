import { type CompileOutcome, compileRepository } from "../../compiler/repository/compile_repository.ts";
import { requireSettings } from "../../compiler/repository/load_repository.ts";
import { problemsError, type SourceProblem } from "../../compiler/repository/problem.ts";
import { requireTop } from "../../compiler/repository/top.ts";
import { differs, type PlannedFile } from "../../compiler/plan_folder.ts";
import { describeReport, statusOf } from "../../compiler/report.ts";
import { hintOf, messageOf, PabloError, UsageError } from "../../platform/errors.ts";
import { printable } from "../../platform/printable.ts";
import { plural } from "../../platform/wording.ts";
import type { Call } from "../command.ts";
import { githubAnnotation } from "../github_annotation.ts";
import { renderCompilation } from "../render_compilation.ts";

/** With more changes than this, they are counted, or the report would scroll away. */
const MOST_LISTED = 40;

export async function run(call: Call): Promise<void> {
  const { host, terminal } = call;
  if (call.flag("check") && call.flag("watch")) {
    throw new UsageError("--check and --watch cannot be combined", "Give only one of them.");
  }
  const top = requireTop(host);
  if (!call.flag("watch")) return await compileOnce(call, top);

  requireSettings(top);
  const { watchSources } = await import("../../compiler/repository/watch_sources.ts");
  await watchSources(host, top, async () => {
    await compileOnce(call, top).catch((error: unknown) =>
      terminal.note(printable(`pablo: ${messageOf(error)}\n${hintOf(error) ?? ""}`.trimEnd()))
    );
    terminal.note("Watching .pablo for changes. Ctrl-C stops.");
  });
}

async function compileOnce(call: Call, top: string): Promise<void> {
  const { host, terminal } = call;
  const check = call.flag("check");
  const outcome = await compileRepository(host, top, { check });
  const { results, problems } = outcome;
  const files = outcome.files.map((file) => ({ path: file.path, status: statusOf(file, check) }));
  if (call.wantsJson) terminal.printJson({ top, results, files, errors: problems });
  if (problems.length > 0) {
    annotate(call, top, problems);
    throw problemsError(problems);
  }
  const changed = outcome.files.filter(differs);
  if (check && changed.length > 0) return await reportDrift(call, top, changed);
  if (call.wantsJson) return;

  if (results.length === 0) terminal.print("There is no agent, command or skill in .pablo.");
  else terminal.print(renderCompilation(terminal, results));
  terminal.print(`\n${describeFiles(outcome)}`);
}

function describeFiles(outcome: CompileOutcome): string {
  const files = outcome.files.map((file) => ({ path: file.path, status: statusOf(file, false) }));
  const changes = outcome.files.filter(differs).length;
  if (changes === 0) return `Up to date: ${plural(files.length, "file")}.`;
  if (changes <= MOST_LISTED) return describeReport({ files }, printable);
  const counts = [...Map.groupBy(files, ({ status }) => status)].map(([status, { length }]) => `${length} ${status}`);
  return `Files: ${counts.join(", ")}.`;
}

async function reportDrift(call: Call, top: string, changed: readonly PlannedFile[]): Promise<never> {
  const { describeDrift, firstChangedLine } = await import("../../compiler/repository/describe_drift.ts");
  const files = changed.map((file) => ({ path: file.path, status: statusOf(file, true) }));
  if (!call.wantsJson) {
    const diffs = printable([...changed.map(describeDrift), describeReport({ files }, String)].join("\n\n"));
    // GitHub would obey a line of a prompt that looks like one of its commands.
    const token = isInActions(call) && /^\s*::|##\[/m.test(diffs) && crypto.randomUUID();
    call.terminal.print(token ? `::stop-commands::${token}\n${diffs}\n::${token}::` : diffs);
  }
  const hint = "Run pablo compile, and commit the result.";
  annotate(
    call,
    top,
    changed.map((file) => {
      const message = file.author === "edited"
        ? "This compiled file was edited by hand. Make the change in its source, in .pablo."
        : `This compiled file is ${statusOf(file, true).replace("leftover", "left over")}.`;
      return { file: file.path, line: firstChangedLine(file), message, hint };
    }),
  );
  throw new PabloError(`The compiled files are out of date: ${plural(changed.length, "difference")}`, { hint });
}

function isInActions({ host }: Call): boolean {
  return host.env.GITHUB_ACTIONS === "true";
}

/** GitHub reads both streams, so JSON keeps stdout to itself. */
function annotate(call: Call, top: string, problems: readonly SourceProblem[]): void {
  if (!isInActions(call)) return;
  const write = call.wantsJson ? call.terminal.note : call.terminal.print;
  for (const problem of problems) write(printable(githubAnnotation(call.host.env, top, problem)));
}
