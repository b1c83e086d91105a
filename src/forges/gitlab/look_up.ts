import * as z from "zod";
import { parseAnswer } from "../../platform/answer.ts";
import { PabloError } from "../../platform/errors.ts";
import { allNodes, PAGE_INFO, pageOf } from "../../platform/graphql_pages.ts";
import { type Known, known, unknownBecause } from "../../platform/known.ts";
import { chooseAdopted } from "../adoption.ts";
import type { Subject } from "../forge.ts";
import { type GitLabClient, notShown, type ProjectAnswer } from "./graphql.ts";
import { IssueState } from "./issues.ts";
import { MergeRequestState, nodesOf } from "./merge_request_fields.ts";

const ISSUES = "issues(iids: $iids, first: $count) { nodes { iid state } }";
const CANDIDATES = `mergeRequests(sourceBranches: $branches, sort: CREATED_DESC, first: 100, after: $after) {
  ${PAGE_INFO} nodes { iid state sourceBranch mergedAt closedAt sourceProjectId targetProjectId author { username } }
}`;

const Issues = z.object({ issues: nodesOf(z.object({ iid: z.string(), state: IssueState })) });
const Candidates = z.object({
  mergeRequests: pageOf(z.object({
    iid: z.string(),
    state: MergeRequestState,
    sourceBranch: z.string(),
    mergedAt: z.string().nullable(),
    closedAt: z.string().nullable(),
    sourceProjectId: z.number().nullable(),
    targetProjectId: z.number(),
    author: z.object({ username: z.string() }).nullable(),
  })),
});

export interface SubjectLookup {
  subject: Subject;
  number: Known<number | null>;
  issueStatus: Known<string> | null;
}

/** Which merge request is each subject's, and the state of its issue. One request serves up to 100 subjects. */
export async function lookUp(client: GitLabClient, path: string, subjects: Subject[]): Promise<SubjectLookup[]> {
  const iids = [...new Set(subjects.flatMap(({ issueNumber }) => issueNumber === null ? [] : String(issueNumber)))];
  const branches = subjects.filter(({ adopt }) => adopt).map(({ branch }) => branch);
  // An empty filter would list the whole project.
  const fields = `${iids.length > 0 ? ISSUES : ""} ${branches.length > 0 ? CANDIDATES : ""}`.trim();
  const answer = fields ? client.askPartial(path, fields, { iids, count: iids.length, branches }) : null;

  const [issues, candidates] = await Promise.all([
    answer?.then((answer) => partOf(answer, "issues", Issues).issues).then(known, unknownBecause),
    answer?.then(async (answer) => ({
      viewer: answer.viewer,
      nodes: await allNodes(
        partOf(answer, "mergeRequests", Candidates).mergeRequests,
        async (after) => (await client.ask(path, CANDIDATES, { branches, after }, Candidates)).mergeRequests,
      ),
    })).then(known, unknownBecause),
  ]);

  const numberOf = (subject: Subject): Known<number | null> => {
    if (!subject.adopt || !candidates) return known(subject.prNumber);
    if (!candidates.known) return candidates;
    const { viewer, nodes } = candidates.value;
    const own = nodes.filter(({ sourceBranch }) => sourceBranch === subject.branch).map((node) => ({
      number: Number(node.iid),
      isOpen: node.state === "open",
      closedAt: node.mergedAt ?? node.closedAt,
      // A fork may belong to a group, so it is the author who makes it the user's.
      forkOwner: node.sourceProjectId === node.targetProjectId ? null : node.author?.username ?? "",
    }));
    return known(chooseAdopted(own, { ...subject, viewer }) ?? subject.prNumber);
  };
  const statusOf = ({ issueNumber }: Subject): Known<string> | null => {
    if (issueNumber === null || !issues) return null;
    if (!issues.known) return issues;
    const issue = issues.value.find(({ iid }) => iid === String(issueNumber));
    return issue ? known(issue.state) : unknownBecause(notShown(`#${issueNumber}`));
  };
  return subjects.map((subject) => ({ subject, number: numberOf(subject), issueStatus: statusOf(subject) }));
}

function partOf<T>({ project, errors }: ProjectAnswer, field: string, shape: z.ZodType<T>): T {
  const error = errors.find(({ path }) => (path[0] ?? field) === field);
  if (error) throw new PabloError(error.message);
  return parseAnswer("GitLab", shape, project);
}
