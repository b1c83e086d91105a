import * as z from "zod";
import { PAGE_INFO, pageOf } from "../../platform/graphql_pages.ts";

const User = z.object({ username: z.string(), bot: z.boolean() });

/** `locked` lasts while a merge is under way. */
export const MergeRequestState = z.enum(["opened", "locked", "merged", "closed"])
  .transform((state) => state === "opened" || state === "locked" ? "open" as const : state);

export function nodesOf<T>(node: z.ZodType<T>): z.ZodType<T[]> {
  return z.object({ nodes: z.array(node) }).transform(({ nodes }) => nodes);
}

/** The number that ends an id such as `gid://gitlab/Ci::Build/12`. */
export function numberOf(id: string): number {
  return Number(id.split("/").at(-1));
}

/** What is needed to notice a merge. */
export const MergeRequestOutline = z.object({
  iid: z.string(),
  state: MergeRequestState,
  draft: z.boolean(),
  title: z.string(),
  webUrl: z.string(),
  createdAt: z.string(),
  diffHeadSha: z.string(),
  sourceBranch: z.string(),
  targetBranch: z.string(),
  sourceProjectId: z.number().nullable(),
  targetProjectId: z.number(),
  sourceProject: z.object({ fullPath: z.string() }).nullable(),
  author: z.object({ username: z.string() }).nullable(),
});
export type MergeRequestOutline = z.infer<typeof MergeRequestOutline>;

const Note = z.object({
  id: z.string(),
  system: z.boolean(),
  body: z.string(),
  createdAt: z.string(),
  author: User.nullable(),
});
export type DiscussionNote = z.infer<typeof Note>;

export const DiscussionNode = z.object({ resolvable: z.boolean(), resolved: z.boolean(), notes: nodesOf(Note) });
export type DiscussionNode = z.infer<typeof DiscussionNode>;

export const MergeRequestNode = MergeRequestOutline.extend({
  mergeStatusEnum: z.string().nullable(),
  detailedMergeStatus: z.string().nullish(),
  autoMergeStrategy: z.string().nullable(),
  labels: nodesOf(z.object({ title: z.string() })),
  approvedBy: nodesOf(User),
  reviewers: nodesOf(
    User.extend({ mergeRequestInteraction: z.object({ reviewState: z.string().nullable() }).nullable() }),
  ),
  discussions: pageOf(DiscussionNode),
});
export type MergeRequestNode = z.infer<typeof MergeRequestNode>;

export function discussionsField(cursor = ""): string {
  return `discussions(first: 100 ${cursor}) { ${PAGE_INFO} nodes {
    resolvable resolved notes { nodes { id system body createdAt author { username bot } } }
  } }`;
}

export const MERGE_REQUEST_FIELDS = `
  state draft title webUrl createdAt diffHeadSha sourceBranch targetBranch
  sourceProjectId targetProjectId sourceProject { fullPath } author { username }
  mergeStatusEnum detailedMergeStatus autoMergeStrategy
  labels { nodes { title } }
  approvedBy { nodes { username bot } }
  reviewers { nodes { username bot mergeRequestInteraction { reviewState } } }
  ${discussionsField()}`;
