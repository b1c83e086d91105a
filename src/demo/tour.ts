import type { StateName } from "../domain/state_name.ts";
import { toolProblem } from "../engine/progress_line.ts";
import { git } from "../git/git.ts";
import { SECOND_MS } from "../platform/clock.ts";
import { PabloError } from "../platform/errors.ts";
import { pathExists } from "../platform/files.ts";
import { runInGroup } from "../platform/process_group.ts";
import { complaintOf, runProgram } from "../platform/program.ts";
import { ownExecutable } from "../platform/self.ts";
import { listRuns, runFolder } from "../runs/run_store.ts";
import { RUNTIMES } from "../runtimes/registry.ts";
import { loadSpec } from "../sandbox/spec.ts";
import type { Task } from "../tasks/task.ts";
import { listTasks } from "../tasks/task_store.ts";
import type { Narrator } from "./narrator.ts";
import type { SimulatedModel } from "./simulated_model.ts";
import { type SimulatedPullRequest, updatePullRequest } from "./simulated_pull_request.ts";
import { commitFiles, type Stage, untilSupervisorsExit } from "./stage.ts";
import {
  CI_ANALYST_TURNS,
  FIRST_ATTEMPT,
  ISSUE,
  PULL_NUMBER,
  SANDBOX_TURNS,
  SECOND_ATTEMPT,
  TASK_ANALYST_TURNS,
} from "./story.ts";

/** One task from issue to merge, through PABLO's own commands. Each thing that it claims, it first checks. */
export class Tour {
  constructor(
    private readonly stage: Stage,
    private readonly model: SimulatedModel,
    private readonly narrator: Narrator,
    private readonly signal: AbortSignal,
  ) {}

  async play(): Promise<void> {
    const { narrator } = this;
    narrator.title("PABLO takes one task from an issue to a merge");
    narrator.say("Real: the commands, git, the agent compiler, the states, the guard and the agent runtime.");
    narrator.say("Simulated: GitHub, the model, and your part at the keyboard.");
    narrator.say("It runs offline, in a temporary home folder. Your own ~/.pablo is not touched.");
    const task = await this.#start();
    await this.#openPullRequest(task);
    await this.#failCi();
    await this.#compile();
    await this.#passCi(task);
    await this.#merge(task);
    narrator.chapter("Your turn");
    if (!ownExecutable(this.stage.host)) narrator.say("deno task install    build pablo, and put it in ~/.local/bin");
    narrator.say("pablo project:new    add one of your repositories");
    narrator.say("pablo task:start 45  start on one of its issues");
  }

  async #start(): Promise<Task> {
    this.narrator.chapter("Start from an issue");
    this.narrator.say(`Issue #${ISSUE.number} of a small shop says: ${ISSUE.body}`);
    this.model.play(TASK_ANALYST_TURNS);
    await this.#pablo(["task:start", String(ISSUE.number)], this.stage.checkout);
    const task = this.#taskIn("in-progress");
    await this.#showPlan(task);
    this.narrator.remark("The task has its own branch and worktree, and an analyst has read the code for you.");
    return task;
  }

  async #openPullRequest(task: Task): Promise<void> {
    this.narrator.chapter("Write the code");
    this.narrator.say(`You pad the cents, not quite correctly, push, and open draft pull request #${PULL_NUMBER}.`);
    const opened = { branch: task.branch, createdAt: this.#now(), readyAt: null, approvedAt: null, mergedAt: null };
    this.#onGitHub({ ...opened, ...await this.#push(task, FIRST_ATTEMPT, "Pad the cents") });
    await this.#pablo(["task:state", "draft"], task.worktree_path);
  }

  async #failCi(): Promise<void> {
    const { narrator, stage: { host, remote } } = this;
    narrator.chapter("CI fails");
    narrator.say("Once installed, PABLO polls in the background. Here we ask it to.");
    const refsBefore = await git(host, remote, ["show-ref"]);
    this.model.play([...this.#hasSandbox() ? SANDBOX_TURNS : [], ...CI_ANALYST_TURNS]);
    await this.#pablo(["system:poll"]);
    await this.#showPlan(this.#taskIn("ci-red"));
    narrator.remark("The diagnosis is waiting before you have opened the log.");
    narrator.say(
      this.#hasSandbox()
        ? "The analyst ran the test in a sandbox, fixed it there and ran it again. Your worktree has not changed."
        : "On Linux with bubblewrap, the analyst would also run the test in a sandbox, and bring a patch.",
    );

    narrator.chapter("Analysts cannot write");
    narrator.say("On the way to that plan, our scripted model misbehaved: it tried to push to main.");
    const run = listRuns(host).find(({ agent }) => agent === "ci-analyst");
    const [refusal] = run?.denied ?? [];
    check(refusal && await git(host, remote, ["show-ref"]) === refsBefore, "the push was not refused");
    narrator.show(refusal.command, toolProblem({ status: "refused", output: refusal.reason }));
    narrator.remark("The guard judges every tool call, whatever the prompt says. The remote did not move.");
  }

  async #compile(): Promise<void> {
    const { narrator } = this;
    narrator.chapter("One template, every runtime");
    const labels = Object.values(RUNTIMES).filter(({ program }) => program !== null).map(({ label }) => label);
    narrator.say(
      `That analyst is one template, which also compiles for ${new Intl.ListFormat("en-GB").format(labels)}.`,
    );
    const command = ["system:generate-agents", "--runtime", "all"];
    const wanted = "agents/pablo-ci-analyst";
    const files = (await this.#run(command)).split("\n").filter((line) => line.includes(wanted));
    check(files.length >= labels.length, "the analyst was not compiled for every runtime");
    narrator.show(`pablo ${command.join(" ")} | grep ${wanted}`, files.join("\n"));
    narrator.remark("Each runtime gets the prompt, and the permissions translated into its own rules.");
  }

  async #passCi(task: Task): Promise<void> {
    this.narrator.chapter("CI passes");
    const hasPatch = this.#hasSandbox();
    this.narrator.say(`You ${hasPatch ? "apply the patch" : "follow the plan"} and push again.`);
    if (hasPatch) await this.#pablo(["task:apply"], task.worktree_path);
    this.#onGitHub(await this.#push(task, hasPatch ? {} : SECOND_ATTEMPT, "Pad the cents with a zero"));
    await this.#pablo(["system:poll"]);
    this.#taskIn("waiting-review");
    this.narrator.remark("PABLO took the pull request out of draft for you.");
  }

  async #merge({ branch, worktree_path: worktree }: Task): Promise<void> {
    const { narrator, stage: { host, remote } } = this;
    narrator.chapter("Review and merge");
    narrator.say("A reviewer approves.");
    // Only a review from after the pull request became ready counts, and GitHub's times are whole seconds.
    await host.sleep(SECOND_MS - host.now().getMilliseconds(), this.signal);
    this.#onGitHub({ approvedAt: this.#now() });
    await this.#pablo(["system:poll"]);
    this.#taskIn("approved");
    narrator.remark("Then the pull request is merged.");
    await git(host, remote, ["update-ref", "refs/heads/main", `refs/heads/${branch}`]);
    this.#onGitHub({ mergedAt: this.#now() });
    await this.#pablo(["system:poll"]);
    check(listTasks(host).length === 0 && !pathExists(worktree), "the merged task was not closed");
    narrator.remark("The worktree and the branch are gone. Had they held unpushed work, PABLO would have kept them.");
  }

  async #showPlan(task: Task): Promise<void> {
    await this.#pablo(["task:plan", "--wait"], task.worktree_path);
    await untilSupervisorsExit(this.stage.host);
  }

  /** Runs a real command and shows what it printed. */
  async #pablo(args: string[], cwd?: string): Promise<void> {
    this.narrator.show(`pablo ${args.join(" ")}`, await this.#run(args, cwd));
  }

  async #run(args: string[], cwd = this.stage.home): Promise<string> {
    const { host, pablo } = this.stage;
    const result = await runInGroup(host, [pablo, ...args], { cwd, signal: this.signal });
    this.signal.throwIfAborted();
    check(result.code === 0, `pablo ${args.join(" ")} failed: ${complaintOf(result)}`);
    return result.stdout + result.stderr;
  }

  /** Commits and pushes as the user would. The simulated CI takes its verdict from the project's real test. */
  async #push(task: Task, files: Record<string, string>, message: string): Promise<Partial<SimulatedPullRequest>> {
    const { host } = this.stage;
    const cwd = task.worktree_path;
    await commitFiles(host, cwd, files, message);
    await git(host, cwd, ["push", "--set-upstream", "origin", task.branch]);
    const { code, stdout } = await runProgram(host, ["/bin/sh", "./test.sh"], { cwd });
    return { sha: await git(host, cwd, ["rev-parse", "HEAD"]), ci: { passed: code === 0, log: stdout } };
  }

  /** Whether the runs so far were given one. */
  #hasSandbox(): boolean {
    const { host } = this.stage;
    return listRuns(host).some(({ run_id }) => loadSpec(runFolder(host, run_id)) !== null);
  }

  #onGitHub(changes: Partial<SimulatedPullRequest>): void {
    updatePullRequest(this.stage.pullRequestFile, changes);
  }

  #taskIn(state: StateName): Task {
    const [task] = listTasks(this.stage.host);
    check(task?.state === state, `the task is ${task?.state ?? "missing"}, not ${state}`);
    return task;
  }

  #now(): string {
    return this.stage.host.now().toISOString();
  }
}

function check(condition: unknown, problem: string): asserts condition {
  if (!condition) throw new PabloError(`Cannot go on with the demo: ${problem}`);
}
