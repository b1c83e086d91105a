import { reachForge } from "../forges/forge.ts";
import type { Excerpt, PullRequest } from "../forges/pull_request.ts";
import { PabloError } from "../platform/errors.ts";
import type { ProjectContext } from "../tasks/project_context.ts";
import type { Task } from "../tasks/task.ts";

/** A tracker gives only so many of an issue's comments. */
const MOST_COMMENTS = 100;

/** Throws unless all who wrote on the task's issue and pull request are known to have write access. */
export async function refuseOutsiders(context: ProjectContext, task: Task, pr: PullRequest | null): Promise<void> {
  const { forge, at } = await reachForge(context);
  const asBot = forge.botLogin ?? ((name: string): string => name);
  const authors: (string | null)[] = [];
  if (task.issue) {
    const { tracker } = context;
    if (tracker.keyStyle !== "number") {
      throw new PabloError(`it cannot tell whether those who wrote the ${tracker.label} issue have write access`);
    }
    const { comments } = await tracker.fetchDetails(context, task.issue.key);
    if (comments.length >= MOST_COMMENTS) throw new PabloError("the issue has too many comments to check each author");
    authors.push(await forge.fetchIssueAuthor?.(at, Number(task.issue.key)) ?? null, ...comments.map(authorOf));
  }
  if (pr) {
    const { reviews, comments, reviewThreads } = await forge.fetchFeedback(at, pr.number);
    const inThreads = whole(reviewThreads).flatMap((thread) => whole(thread.comments));
    authors.push(pr.isByBot && pr.author ? asBot(pr.author) : pr.author);
    authors.push(...[...whole(reviews), ...whole(comments), ...inThreads].map(authorOf));
  }
  const bots = context.project.review.bot_whitelist.map((name) => asBot(name).toLowerCase());
  for (const login of new Set(authors)) {
    if (login && (bots.includes(login.toLowerCase()) || await forge.canWrite?.(at, login))) continue;
    throw new PabloError(`${login ?? "an unknown account"} wrote on this task, and is not known to have write access`);
  }
}

function authorOf({ author }: { author: string }): string {
  return author;
}

function whole<T>({ totalCount, nodes }: Excerpt<T>): T[] {
  if (totalCount > nodes.length) throw new PabloError("the discussion is too long to check each author");
  return nodes;
}
