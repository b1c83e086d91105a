import * as z from "zod";
import { isLater } from "../../platform/clock.ts";
import { PAGE_INFO } from "../../platform/graphql_pages.ts";
import { Account, PullRequestState } from "./pull_request_fields.ts";

export const CandidateNode = z.object({
  number: z.number(),
  state: PullRequestState,
  closedAt: z.string().nullable(),
  isCrossRepository: z.boolean(),
  headRepositoryOwner: Account,
});
export type CandidateNode = z.infer<typeof CandidateNode>;

/** The pull requests from any branch of that name, in any fork. `filter` holds the `headRefName` argument. */
export function candidatesField(filter: string): string {
  return `pullRequests(${filter}, first: 100, orderBy: {field: CREATED_AT, direction: DESC}) {
    ${PAGE_INFO} nodes { number state closedAt isCrossRepository headRepositoryOwner { login } }
  }`;
}

export interface Adopter {
  /** The user's login. */
  viewer: string;
  /** When the task was created. */
  createdAt: string;
  prNumber: number | null;
}

/**
 * The number of the task's pull request: an open one before a closed one, then the newest. A stranger's fork and an
 * earlier use of the branch name are never adopted, since their merge would close the task.
 */
export function choosePullRequest(
  candidates: CandidateNode[],
  { viewer, createdAt, prNumber }: Adopter,
): number | null {
  const isOwn = ({ isCrossRepository, headRepositoryOwner }: CandidateNode): boolean =>
    !isCrossRepository || headRepositoryOwner?.login.toLowerCase() === viewer.toLowerCase();
  const isCurrent = ({ state, closedAt }: CandidateNode): boolean =>
    state === "OPEN" || (closedAt !== null && !isLater(createdAt, closedAt));
  const eligible = candidates
    .filter((candidate) => candidate.number === prNumber || (isOwn(candidate) && isCurrent(candidate)))
    .sort((a, b) => b.number - a.number);
  return (eligible.find(({ state }) => state === "OPEN") ?? eligible[0])?.number ?? prNumber;
}
