import { RESOLVER } from "../domain/agent_name.ts";
import { isAncestor } from "../git/history.ts";
import { finishRepair } from "../git/repair_checkout.ts";
import type { Stack } from "../tasks/fetch_stacks.ts";
import type { ProjectContext } from "../tasks/project_context.ts";
import type { Task } from "../tasks/task.ts";
import { saveTask } from "../tasks/task_store.ts";
import { applyPlan } from "./apply_plan.ts";
import {
  agentObstacle,
  endedReason,
  filesAtRisk,
  pullRequestObstacle,
  sessionObstacle,
  worktreeObstacle,
} from "./obstacles.ts";
import { planSync, type SyncPlan } from "./plan.ts";
import { newReport, type SyncReport } from "./report.ts";

/** What was fetched for the whole project. Each function throws for a task whose part of it could not be had. */
export interface Fetched {
  pushRemoteOf(task: Task): string;
  stackOf(task: Task): Stack;
}

export interface TaskResult {
  report: SyncReport;
  /** The plan that ran into a conflict, if the resolver is to have a go at it. */
  toResolve?: SyncPlan;
}

/** Syncs one freshly read task, whose lock the caller holds. */
export async function syncTask(
  context: ProjectContext,
  task: Task,
  { fetched, apply }: { fetched: Fetched; apply: boolean },
): Promise<TaskResult> {
  const { host } = context;
  const { branch, worktree_path: worktree } = task;
  const skipped = (detail: string): TaskResult => ({
    report: newReport({ branch, worktree, action: "skipped", detail }),
  });
  const obstacle = endedReason(task) ?? agentObstacle(host, task) ??
    (task.rewrite ? "an interrupted sync has yet to be cleared up" : await worktreeObstacle(context, task));
  if (obstacle) return skipped(obstacle);
  if (apply) await finishRepair(host, worktree);
  const stack = fetched.stackOf(task);
  const harm = pullRequestObstacle(context, task, stack.pr);
  if (harm) return skipped(harm);

  const plan = await planSync(context, task, fetched.pushRemoteOf(task), stack);
  const facts = { branch, worktree, target: plan.target.name, behind: plan.behind, ahead: plan.ahead };
  const result = (action: SyncReport["action"], detail = ""): TaskResult => ({
    report: newReport({ ...facts, action, detail: [detail, ...plan.remarks].filter(Boolean).join("; ") }),
  });
  if (plan.stop) return result(plan.stop.action, plan.stop.detail);
  if (plan.steps.length === 0) {
    if (apply) await noteBase(context, task, plan);
    return result("up-to-date");
  }
  const busy = await sessionObstacle(context, task);
  if (busy) return skipped(busy);
  if (!apply) return result("would-sync", describePlan(plan));
  const atRisk = await filesAtRisk(host, worktree, plan.steps);
  if (atRisk) return result("dirty", atRisk);

  const report = newReport({ ...facts, old_sha: plan.tip, ...await applyPlan(context, task, plan) });
  if (report.action !== "conflict") return { report };
  const tried = task.resolver_tried;
  if (tried?.branch_sha !== plan.tip || tried.target_sha !== plan.target.sha) return { report, toResolve: plan };
  return { report: { ...report, agent_handle: task.agent_launches[RESOLVER]?.session_id ?? null } };
}

function describePlan({ steps, copy, remote, whyMerge }: SyncPlan): string {
  const all = [...steps.map(({ description }) => description), ...(copy ? [`push to ${remote} with a lease`] : [])];
  return all.join(", then ") + (whyMerge ? ` (${whyMerge})` : "");
}

/** Notes the branch's new base after the user rebased by hand, so that a sync still knows which commits are its own. */
async function noteBase({ host, repoPath }: ProjectContext, task: Task, { target, tip }: SyncPlan): Promise<void> {
  const base = task.base_sha;
  if (base === target.sha) return;
  const holds = (commit: string): Promise<boolean> => isAncestor(host, repoPath, base ?? "", commit).catch(() => false);
  // The branch also stands on commits of its parent that the target does not have yet.
  if (base && await holds(tip) && !await holds(target.sha)) return;
  saveTask(host, Object.assign(task, { base_branch: target.branch, base_sha: target.sha }));
}
