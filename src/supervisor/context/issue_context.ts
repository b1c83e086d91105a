import type { IssueDetails } from "../../trackers/tracker.ts";
import { formatComment, latestThatFit, paragraphs, section, truncate } from "./bounded_text.ts";

const BLOCK_LIMIT = 12_000;
const FACTS_LIMIT = 1500;
const MOST_COMMENTS = 15;
const HEADING_ROOM = 100;

export function describeIssue(issue: IssueDetails, limit = BLOCK_LIMIT): string {
  const facts = Object.entries({
    Issue: issue.key,
    Title: issue.title,
    Link: issue.url,
    Status: issue.status,
    ...issue.fields,
  })
    .filter(([, value]) => value !== "").map(([name, value]) => `${name}: ${value}`);
  const head = paragraphs(
    truncate(facts.join("\n"), FACTS_LIMIT),
    section("Description", truncate(issue.description.trim(), Math.floor(limit / 2)) || "(none)"),
  );
  const comments = issue.comments.slice(-MOST_COMMENTS).map(formatComment);
  const title = issue.comments.length > MOST_COMMENTS ? `The last ${MOST_COMMENTS} comments` : "Comments";
  const room = Math.max(HEADING_ROOM, limit - head.length - HEADING_ROOM);
  return paragraphs(head, section(`${title}, oldest first`, latestThatFit(comments, room)));
}
