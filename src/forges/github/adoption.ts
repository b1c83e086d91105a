import * as z from "zod";
import { PAGE_INFO } from "../../platform/graphql_pages.ts";
import { type Adopter, chooseAdopted } from "../adoption.ts";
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

export function choosePullRequest(nodes: CandidateNode[], adopter: Adopter): number | null {
  const candidates = nodes.map(({ number, state, closedAt, isCrossRepository, headRepositoryOwner }) => {
    const forkOwner = isCrossRepository ? headRepositoryOwner?.login ?? "ghost" : null;
    return { number, isOpen: state === "OPEN", closedAt, forkOwner };
  });
  return chooseAdopted(candidates, adopter) ?? adopter.prNumber;
}
