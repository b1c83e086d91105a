import { attempting } from "../../platform/answer.ts";
import type { At } from "../forge.ts";
import type { Feedback, FeedbackComment, Speaker } from "../pull_request.ts";
import { wholeList } from "../whole_list.ts";
import { REVIEW_REQUEST } from "./activity.ts";
import { GiteaClient, repoPath } from "./client.ts";
import { fetchDiscussion } from "./discussion.ts";
import { GiteaPull } from "./shapes.ts";

export function fetchFeedback({ host, repository }: At, number: number): Promise<Feedback> {
  return attempting(`read the reviews of pull request #${number}`, async () => {
    const client = new GiteaClient(host, repository.host);
    const pull = await client.get(repoPath(repository, `pulls/${number}`), GiteaPull);
    const { timeline, reviews, threads } = await fetchDiscussion(client, repository, number);
    return {
      url: pull.html_url,
      reviewThreads: wholeList(threads.map(({ first, comments }) => ({
        isResolved: first.resolver !== null,
        // The API does not tell.
        isOutdated: false,
        path: first.path,
        line: first.position || null,
        originalLine: first.original_position || null,
        comments: wholeList(comments.map((comment) => said(comment, comment.created_at))),
      }))),
      reviews: wholeList(
        reviews.filter(({ state }) => state !== REVIEW_REQUEST).map((review) => ({
          ...said(review, review.submitted_at),
          state: review.dismissed ? "DISMISSED" : review.state,
        })),
      ),
      comments: wholeList(
        timeline.filter(({ type }) => type === "comment").map((event) => said(event, event.created_at)),
      ),
    };
  });
}

function said(
  { user, body, html_url }: { user: Speaker; body: string; html_url: string },
  at: string,
): FeedbackComment {
  return { author: user.author ?? "ghost", at, body, url: html_url };
}
