import * as z from "zod";
import { attempting } from "../../platform/answer.ts";
import type { At } from "../forge.ts";
import type { Feedback, FeedbackComment } from "../pull_request.ts";
import { wholeList } from "../whole_list.ts";
import { fullPathOf, restList } from "./glab.ts";
import { GitLabClient } from "./graphql.ts";
import { decisionIn } from "./review_history.ts";

const Note = z.object({
  id: z.number(),
  body: z.string(),
  author: z.object({ username: z.string() }).nullish(),
  created_at: z.string(),
  system: z.boolean(),
  resolvable: z.boolean().nullish(),
  resolved: z.boolean().nullish(),
  position: z.object({
    new_path: z.string().nullish(),
    new_line: z.number().nullish(),
    old_line: z.number().nullish(),
  }).nullish(),
});
type Note = z.infer<typeof Note>;

export function fetchFeedback(at: At, number: number): Promise<Feedback> {
  return attempting(`read the feedback on merge request !${number}`, async () => {
    const { webUrl: url } = await new GitLabClient(at.host, at.repository.host)
      .askMergeRequest(fullPathOf(at.repository), number, "webUrl", z.object({ webUrl: z.string() }));
    const discussions = await restList(at, `merge_requests/${number}/discussions`, z.object({ notes: z.array(Note) }));
    const commentOf = ({ id, author, created_at, body }: Note): FeedbackComment => ({
      author: author?.username ?? "ghost",
      at: created_at,
      body,
      url: `${url}#note_${id}`,
    });
    const spoken = (notes: Note[]): FeedbackComment[] => notes.filter(({ system }) => !system).map(commentOf);
    const { threads = [], plain = [] } = Object.groupBy(
      discussions.map(({ notes }) => notes),
      (notes) => notes.some(({ resolvable }) => resolvable) ? "threads" : "plain",
    );
    return {
      url,
      reviewThreads: wholeList(threads.map((notes) => {
        const position = notes[0]?.position;
        return {
          isResolved: notes.every(({ resolvable, resolved }) => !resolvable || resolved),
          isOutdated: notes.some(({ system, body }) => system && /^changed this (line|file) in/.test(body)),
          path: position?.new_path ?? "the merge request",
          line: position?.new_line ?? null,
          originalLine: position?.old_line ?? null,
          comments: wholeList(spoken(notes)),
        };
      })),
      // What a reviewer wrote with their decision is among the comments.
      reviews: wholeList(
        plain.flat().flatMap((note) => {
          const decision = note.system && decisionIn(note.body);
          return decision ? [{ ...commentOf(note), body: "", state: decision.toUpperCase().replace("-", "_") }] : [];
        }),
      ),
      comments: wholeList(spoken(plain.flat())),
    };
  });
}
