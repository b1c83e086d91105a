// The part of GitLab's GraphQL that PABLO uses, and GitLab's way of scoring a query.
import { buildSchema, getArgumentValues, getNamedType } from "graphql";

export const MAX_COMPLEXITY = 250;

const PAGING = "first: Int, last: Int, after: String";
const CONNECTIONS = ["MergeRequest", "Issue", "Label", "User", "Reviewer", "Discussion", "Note", "Job", "LabelEvent"];
const STATUSES = `CREATED WAITING_FOR_RESOURCE PREPARING WAITING_FOR_CALLBACK PENDING RUNNING FAILED SUCCESS CANCELING
  CANCELED SKIPPED MANUAL SCHEDULED`;

const SOURCE = `
  type Query { currentUser: User, project(fullPath: ID!): Project }
  type Mutation {
    mergeRequestSetDraft(input: MergeRequestSetDraftInput!): Payload
    mergeRequestReviewerRereview(input: MergeRequestReviewerRereviewInput!): Payload
  }
  input MergeRequestSetDraftInput { projectPath: ID!, iid: String!, draft: Boolean! }
  input MergeRequestReviewerRereviewInput { projectPath: ID!, iid: String!, userId: ID! }
  type Payload { errors: [String!]! }
  type PageInfo { hasNextPage: Boolean!, endCursor: String }
  type User { id: ID!, username: String!, bot: Boolean! }
  type Reviewer { id: ID!, username: String!, bot: Boolean!, mergeRequestInteraction: Interaction }
  type Interaction { reviewState: ReviewState }
  enum ReviewState { UNREVIEWED REVIEW_STARTED REVIEWED REQUESTED_CHANGES APPROVED UNAPPROVED }
  type Permissions { readCommitStatus: Boolean! }
  type Project {
    fullPath: ID!, webUrl: String, userPermissions: Permissions!
    mergeRequest(iid: String!): MergeRequest
    mergeRequests(iids: [String!], sourceBranches: [String!], sort: Sort, ${PAGING}): MergeRequestConnection
    issue(iid: String): Issue
    issues(iids: [String!], ${PAGING}): IssueConnection
    pipeline(iid: ID): Pipeline
  }
  enum Sort { CREATED_DESC }
  enum State { opened closed locked merged }
  enum MergeStatus { UNCHECKED CHECKING CAN_BE_MERGED CANNOT_BE_MERGED CANNOT_BE_MERGED_RECHECK }
  enum Status { ${STATUSES} }
  type MergeRequest {
    iid: String!, state: State!, draft: Boolean!, title: String!, webUrl: String, author: User
    createdAt: String!, updatedAt: String!, mergedAt: String, closedAt: String
    diffHeadSha: String, sourceBranch: String!, targetBranch: String!
    sourceProjectId: Int, targetProjectId: Int!, sourceProject: Project
    mergeStatusEnum: MergeStatus, detailedMergeStatus: String, autoMergeStrategy: String
    resolvedDiscussionsCount: Int, headPipeline: Pipeline
    labels: LabelConnection, approvedBy: UserConnection, reviewers: ReviewerConnection
    discussions(${PAGING}): DiscussionConnection!
    resourceLabelEvents(${PAGING}): LabelEventConnection
  }
  type Issue {
    iid: String!, state: State!, title: String!, description: String, webUrl: String!
    labels: LabelConnection, notes(${PAGING}): NoteConnection!
  }
  type Label { title: String! }
  type LabelEvent { action: String!, createdAt: String!, label: Label }
  type Discussion { resolvable: Boolean!, resolved: Boolean!, notes: NoteConnection! }
  type Note { id: ID!, system: Boolean!, body: String!, createdAt: String!, author: User }
  type Pipeline {
    id: ID!, iid: String!, status: Status!, createdAt: String!, ref: String, project: Project
    jobs(retried: Boolean, statuses: [Status!], ${PAGING}): JobConnection
  }
  type Job { id: ID, name: String, status: Status, allowFailure: Boolean!, downstreamPipeline: Pipeline }
  ${
  CONNECTIONS.map((name) => `type ${name}Connection { nodes: [${name}], pageInfo: PageInfo!, count: Int! }`).join("\n")
}`;

export const SCHEMA = buildSchema(SOURCE);

const COSTS = { mergedAt: 5, closedAt: 5, labels: 5, reviewers: 5, diffHeadSha: 2, detailedMergeStatus: 2 };
/** Lists with a resolver, whose cost grows with the size of the page. Where that is in doubt, it is assumed. */
const SCALED = ["mergeRequests", "issues", "jobs", "discussions", "resourceLabelEvents"];

export function complexityOf(selectionSet, type, variables) {
  return (selectionSet?.selections ?? []).reduce((sum, node) => {
    const field = type.getFields()[node.name.value];
    const own = (COSTS[field.name] ?? 1) + complexityOf(node.selectionSet, getNamedType(field.type), variables);
    if (!SCALED.includes(field.name)) return sum + own;
    const args = getArgumentValues(field, node, { sources: {}, coerced: variables });
    const size = Math.min(args.first ?? args.last ?? 100, 100);
    return sum + Math.floor((own + (args.sort ? 1 : 0)) * (1 + size * (args.iids ? 0.05 : 0.01)));
  }, 0);
}

/** The resolver of a connection over `items`. */
export function paged(items) {
  return ({ first = 100, last, after } = {}) => {
    const start = last ? Math.max(items.length - last, 0) : Number(after ?? 0);
    const end = start + Math.min(last ?? first, 100);
    const pageInfo = { hasNextPage: end < items.length, endCursor: String(end) };
    return { nodes: items.slice(start, end), pageInfo, count: items.length };
  };
}
