import { join } from "node:path";
import { isAnalyst } from "../domain/agent_name.ts";
import { git } from "../git/git.ts";
import { summaryOf } from "../platform/errors.ts";
import type { Host } from "../platform/host.ts";
import { abridged } from "../platform/wording.ts";
import type { Run } from "../runs/run.ts";
import { readPatch } from "../runs/run_patch.ts";
import { runFolder } from "../runs/run_store.ts";
import type { SessionObserver, SessionOutcome } from "../runtimes/runtime.ts";
import { applyRunPatch } from "../tasks/agents/apply_run_patch.ts";
import { runVerifyCommand } from "../tasks/agents/run_verify_command.ts";
import type { ProjectContext } from "../tasks/project_context.ts";
import { STATES } from "../tasks/states.ts";
import type { YoloRound } from "../tasks/task.ts";
import { checkRound, checkUntouched, refuse } from "./obstacles.ts";
import { plainGit } from "./plain_git.ts";
import { ignoredPaths, noLongerIgnored, protectedChanges } from "./protected_files.ts";
import { hasAnswered, type StepSession, withRound } from "./step.ts";
import { worktreeTree } from "./worktree_tree.ts";

const NAMED_FILES = 5;
const KEPT_OUTPUT = 8000;

/** Runs the implementer's session between PABLO's own checks, and notes on the round whether its work passed them. */
export async function superviseImplementer(
  caller: ProjectContext,
  run: Run,
  observer: SessionObserver,
  session: StepSession,
): Promise<SessionOutcome> {
  const { host, project } = caller;
  // What the writer wrote never runs outside the sandbox.
  refuse(project.agents.sandbox === "off" && "it needs the sandbox, but agents.sandbox is off");
  const context: ProjectContext = { ...caller, project: { ...project, agents: { ...project.agents, sandbox: "on" } } };
  // The run may have waited long in the queue.
  const { round, isMending } = await withRound(context, run, async (round, task) => {
    await checkRound(context, task, round);
    if (task.yolo_step === "implement") await checkUntouched(context, task);
    round.reached = "edited";
    return { round, isMending: task.yolo_step === "mend" };
  });
  const plain = { ...context, host: await plainGit(host, run.worktree) };
  const ignored = await ignoredPaths(host, run.worktree);
  if (!isMending && readPatch(host, round.plan_run).patch !== null) {
    await applyRunPatch(plain, run, STATES[round.state].launches?.find(isAnalyst));
    // The session would load an agent's settings from the patch.
    await refuseProtected(host, run, round, await worktreeTree(host, run.worktree));
  }

  const outcome = await session(plain, observer);
  try {
    const tree = await worktreeTree(host, run.worktree);
    const diff = await saveDiff(plain.host, run, round, tree);
    await withRound(context, run, (stored) => stored.diff = diff);
    if (!hasAnswered(outcome, observer.signal)) return outcome;
    const excuse = outcome.answer.match(/^\W*PABLO_YOLO_GIVE_UP:(.*)$/m)?.[1];
    refuse(excuse !== undefined && `${run.agent} gave up: ${summaryOf(excuse)}`);
    await refuseProtected(host, run, round, tree);
    const exposed = await noLongerIgnored(host, run.worktree, round, { tree, ignored });
    refuse(exposed.length > 0 && `the change would ship files that were ignored: ${abridged(exposed, NAMED_FILES)}`);
    refuse(!diff && `${run.agent} changed nothing`);

    observer.onProgress(`Running verify_command: ${project.verify_command}`);
    const result = await runVerifyCommand(context, { worktree_path: run.worktree }, {
      runId: run.run_id,
      signal: observer.signal,
    });
    if (!result) return { ...outcome, error: "the project no longer has a verify_command" };
    observer.onProgress([result.output.trimEnd(), result.problem ?? "verify_command passed"].join("\n").trim());
    refuse(isMending && result.problem && `verification still fails. ${result.problem}`);
    refuse(await worktreeTree(host, run.worktree) !== tree && "the files changed while verify_command ran");
    await withRound(context, run, (stored) => {
      if (result.problem) stored.verify_output = `${result.output.slice(-KEPT_OUTPUT)}\n${result.problem}`;
      else Object.assign(stored, { reached: "verified", verified_tree: tree });
    });
    return outcome;
  } catch (error) {
    return { ...outcome, error: summaryOf(error) };
  }
}

async function refuseProtected(host: Host, { worktree }: Run, round: YoloRound, tree: string): Promise<void> {
  const paths = await protectedChanges(host, worktree, round, tree);
  refuse(paths.length > 0 && `the change touches CI, hooks or agent settings: ${abridged(paths, NAMED_FILES)}`);
}

/** Undefined when nothing has changed. */
async function saveDiff(host: Host, run: Run, { base }: YoloRound, tree: string): Promise<YoloRound["diff"]> {
  const file = join(runFolder(host, run.run_id), "round.diff");
  const summary = (await git(host, run.worktree, ["diff-tree", "-r", "--shortstat", base, tree])).trim();
  if (!summary) return undefined;
  await git(host, run.worktree, ["diff-tree", "-r", "--patch", "--binary", `--output=${file}`, base, tree]);
  return { summary, file };
}
