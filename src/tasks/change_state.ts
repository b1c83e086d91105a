import type { StateName } from "../domain/state_name.ts";
import { reachForge } from "../forges/forge.ts";
import { wordsOf } from "../forges/words.ts";
import { PabloError } from "../platform/errors.ts";
import type { ProjectContext } from "./project_context.ts";
import { findPullRequest } from "./task_pull_request.ts";
import { type TaskId, withTask } from "./task_store.ts";
import { type Move, transition } from "./transition.ts";

export function forceState(context: ProjectContext, id: TaskId, to: StateName, { trigger = true } = {}): Promise<Move> {
  const cause = { by: "command", skipsEntryAction: !trigger } as const;
  return withTask(context.host, id, (task) => transition(context, task, to, cause));
}

/** Pauses the task, or resumes the state that the pause left. */
export function togglePause(context: ProjectContext, id: TaskId): Promise<Move> {
  return withTask(context.host, id, (task) => {
    const to = task.state === "waiting" ? task.state_before_waiting ?? "in-progress" : "waiting";
    return transition(context, task, to, { by: "command" });
  });
}

/** Sends a task with red CI to review anyway. */
export function skipCi(context: ProjectContext, id: TaskId): Promise<Move> {
  return withTask(context.host, id, (task) => {
    if (task.state !== "ci-red") {
      throw new PabloError(`Cannot skip CI: "${task.branch}" is in ${task.state}, not ci-red`, {
        hint: "To ask for a review from another state: pablo task:state ready-to-review",
      });
    }
    return transition(context, { ...task, ci_ignored: true }, "ready-to-review", { by: "command" });
  });
}

export function retriggerCi(context: ProjectContext, id: TaskId): Promise<Move & { workflowRuns: number[] }> {
  return withTask(context.host, id, async (task) => {
    const pullRequest = await findPullRequest(context, task);
    if (pullRequest?.state !== "open") {
      throw new PabloError(`Cannot re-run CI: "${task.branch}" has no open ${wordsOf(context.project).request}`, {
        hint: "Open one with /pablo-commit-and-pr.",
      });
    }
    const { forge, at } = await reachForge(context);
    const workflowRuns = await forge.rerunChecks(at, pullRequest);
    const move = await transition(context, task, "draft", { by: "command", pullRequest, keepsReviews: true });
    return { ...move, workflowRuns };
  });
}
