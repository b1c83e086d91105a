import * as z from "zod";
import type { Repository } from "../pull_request.ts";
import { type GiteaClient, listOf, repoPath } from "./client.ts";
import { GiteaTime, GiteaUser } from "./shapes.ts";

const Written = z.object({ id: z.number(), user: GiteaUser, body: z.string(), html_url: z.string() });

const TimelineEvent = Written.extend({
  type: z.string(),
  created_at: GiteaTime,
  review_id: z.number(),
  old_title: z.string(),
  new_title: z.string(),
  label: z.object({ name: z.string() }).nullable(),
});

const GiteaReview = Written.extend({
  state: z.string(),
  dismissed: z.boolean(),
  official: z.boolean(),
  stale: z.boolean(),
  commit_id: z.string(),
  comments_count: z.number(),
  submitted_at: GiteaTime,
});

const CodeComment = Written.extend({
  created_at: GiteaTime,
  pull_request_review_id: z.number(),
  resolver: z.object({}).nullable(),
  path: z.string(),
  position: z.number(),
  original_position: z.number(),
});
type CodeComment = z.infer<typeof CodeComment>;

/** All that was said and done on a pull request, oldest first. */
export interface Discussion {
  timeline: z.infer<typeof TimelineEvent>[];
  /** Requests for a review are among them. Unsent reviews are not. */
  reviews: z.infer<typeof GiteaReview>[];
  /** Only a thread's first comment says whether it is resolved. */
  threads: { first: CodeComment; comments: CodeComment[] }[];
}

export async function fetchDiscussion(
  client: GiteaClient,
  repository: Repository,
  number: number,
): Promise<Discussion> {
  const reviewsPath = repoPath(repository, `pulls/${number}/reviews`);
  const sent = (await client.all(reviewsPath, listOf(GiteaReview))).filter(({ state }) => state !== "PENDING");
  // Without `page` it comes whole. With it, nothing tells which page is the last.
  const timeline = await client.get(repoPath(repository, `issues/${number}/timeline`), listOf(TimelineEvent));
  // `submitted_at` is when the review was begun, which may be days before it was sent.
  const sendings = new Map(timeline.filter(({ type }) => type === "review").map((event) => [event.review_id, event]));
  const reviews = sent.map((review) => ({
    ...review,
    submitted_at: sendings.get(review.id)?.created_at ?? review.submitted_at,
  })).sort((a, b) => a.submitted_at.localeCompare(b.submitted_at) || a.id - b.id);

  const comments: CodeComment[] = [];
  for (const { id } of reviews.filter((review) => review.comments_count > 0)) {
    comments.push(...await client.get(`${reviewsPath}/${id}/comments`, listOf(CodeComment)));
  }
  // Threads have no id, and a reply is a review of its own.
  const placeOf = (comment: CodeComment): string => `${comment.position} ${comment.original_position} ${comment.path}`;
  const threads = [...Map.groupBy(comments.sort((a, b) => a.id - b.id), placeOf).values()]
    .flatMap((comments) => comments.slice(0, 1).map((first) => ({ first, comments })));
  return { timeline, reviews, threads };
}
