import assert from "node:assert/strict";
import { buildSchema, graphqlSync } from "graphql";
import { printJson, serveProgram } from "./serve_program.ts";

/** The part of Linear's schema that PABLO may use. It has no mutations. */
const SCHEMA = buildSchema(`
  type Query {
    issue(id: String!): Issue!
    issues(first: Int, after: String, includeArchived: Boolean, filter: IssueFilter): IssueConnection!
  }
  input IssueFilter { team: TeamFilter, number: NumberComparator }
  input TeamFilter { key: StringComparator }
  input StringComparator { eq: String }
  input NumberComparator { in: [Float!] }
  type PageInfo { hasNextPage: Boolean!, endCursor: String }
  type IssueConnection { nodes: [Issue!]!, pageInfo: PageInfo! }
  type Issue { identifier: String!, state: WorkflowState!, history(first: Int, after: String): IssueHistoryConnection! }
  type WorkflowState { name: String! }
  type IssueHistoryConnection { nodes: [IssueHistory!]!, pageInfo: PageInfo! }
  type IssueHistory { createdAt: String!, toState: WorkflowState }
`);

/**
 * A stand-in for `linear`, written from that program's source.
 *
 *     const linear = startLinear(box);
 *     linear.addIssue("ENG-4", { title: "Cart empties" }).moveTo("QA failed", { at });
 */
export function startLinear(box) {
  const linear = {
    issues: new Map(),
    /** Makes every call fail with this message. */
    failure: null,
    addIssue(key, { title = "Cart empties", status = "Todo", description = null, labels = [] } = {}) {
      const url = `https://linear.app/acme/issue/${key}/title`;
      const issue = { key, url, title, status, description, labels, comments: [], history: [] };
      // Both lists are kept newest first, as Linear gives them. A null status stands for any other change.
      issue.moveTo = (status, { at = new Date() } = {}) => {
        issue.status = status ?? issue.status;
        issue.history.unshift({ createdAt: new Date(at).toISOString(), toState: status && { name: status } });
      };
      issue.comment = (author, body, { at = new Date() } = {}) =>
        issue.comments.unshift({ body, createdAt: new Date(at).toISOString(), user: author && { name: author } });
      issue.delete = () => linear.issues.delete(key);
      linear.issues.set(key, issue);
      return issue;
    },
  };
  linear.calls = serveProgram(box, "linear", (args) => answer(linear, args));
  return linear;
}

function answer(linear, args) {
  const line = args.join(" ");
  if (line === "--version") return { stdout: "linear 2.6.0\n" };
  const isApi = args.length === 4 && args[0] === "api" && args[2] === "--variables-json";
  if (!isApi && !/^(auth whoami|issue view \S+ --json( --no-comments)?)$/.test(line)) return undefined;
  if (linear.failure) return { code: 1, stderr: `✗ ${linear.failure}\n` };
  if (isApi) return execute(linear, args[1], JSON.parse(args[3]));
  if (args[0] === "auth") return { stdout: "Workspace: Acme\nUser: author\n" };

  const issue = linear.issues.get(args[2]);
  if (!issue) return { code: 1, stderr: `✗ Failed to view issue: Issue not found: ${args[2]}\n` };
  const { key, title, description, url, status, labels, comments } = issue;
  return printJson({
    ...{ identifier: key, title, description, url, state: { name: status } },
    labels: { nodes: labels.map((name) => ({ name })) },
    comments: args[4] ? undefined : { nodes: comments.slice(0, 50) },
  });
}

function execute({ issues }, source, variableValues) {
  const node = ({ key, status, history }) => (
    { identifier: key, state: { name: status }, history: (args) => page(history, args) }
  );
  const rootValue = {
    issue: ({ id }) => node(issues.get(id)),
    issues: ({ filter, ...args }) =>
      page(filter.number.in.flatMap((number) => issues.get(`${filter.team.key.eq}-${number}`) ?? []).map(node), args),
  };
  const { data, errors } = graphqlSync({ schema: SCHEMA, source, rootValue, variableValues });
  assert.ifError(errors?.[0]);
  return printJson({ data });
}

function page(all, { first = 50, after }) {
  assert.ok(first >= 1 && first <= 250, "first must be from 1 to 250");
  const start = Number(after ?? 0);
  const hasNextPage = start + first < all.length;
  return { nodes: all.slice(start, start + first), pageInfo: { hasNextPage, endCursor: `${start + first}` } };
}
