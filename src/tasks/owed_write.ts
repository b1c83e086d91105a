import type { PullRequest } from "../forges/pull_request.ts";
import { summaryOf } from "../platform/errors.ts";
import { requestReviews, reviewersToAsk } from "./ask_review.ts";
import { updateCache } from "./cache.ts";
import { cacheReviews } from "./cache_reviews.ts";
import type { ProjectContext } from "./project_context.ts";
import { reviewAnchor, reviewVerdict } from "./review_verdict.ts";
import type { Task } from "./task.ts";
import { draftPullRequest, findPullRequest } from "./task_pull_request.ts";
import { saveTask } from "./task_store.ts";

type Write = (context: ProjectContext, task: Task, pr: PullRequest) => Promise<void>;

/** Each is safe to repeat, since a write may land although its reply is lost. */
const WRITES: Record<NonNullable<Task["owed_write"]>, Write> = {
  async draft(context, task, pr): Promise<void> {
    const { verdict } = reviewVerdict(pr, reviewAnchor(task, pr), context.project.review);
    // The reviewers relented while the plan was being made, so the next poll would only mark it ready again.
    if (task.state === "request-changes" && task.handled_reviews?.length && verdict !== "changes") return;
    await draftPullRequest(context, task, pr);
  },
  async "review-request"(context, task, pr): Promise<void> {
    // Marking it ready failed, or the user has made it a draft again.
    if (pr.isDraft) return;
    const { review } = context.project;
    const { refused } = await requestReviews(context, pr, reviewersToAsk(task, pr, review, "poller"));
    if (refused.length > 0) context.host.warn(`${refused.join(", ")} cannot be asked to review ${pr.url}`);
    cacheReviews(task, pr, review);
  },
};

/**
 * Makes the task's `owed_write`, if it has one, and saves the task, whose lock the caller holds. A failure stops nothing
 * else: it is returned, shown in the inbox, and tried again by the next poll.
 */
export async function makeOwedWrite(context: ProjectContext, task: Task, known?: PullRequest): Promise<string | null> {
  if (!task.owed_write) return null;
  let failure: string | null = null;
  try {
    const pr = known ?? await findPullRequest(context, task);
    if (pr?.state === "open") await WRITES[task.owed_write](context, task, pr);
    task.owed_write = undefined;
  } catch (error) {
    failure = summaryOf(error);
  }
  if (task.cached) updateCache(task, { forge_error: failure ?? known?.checksError });
  saveTask(context.host, task);
  return failure;
}
