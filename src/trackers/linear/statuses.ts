import * as z from "zod";
import { allNodes, type Page, PAGE_INFO, pageOf } from "../../platform/graphql_pages.ts";
import { splitKey } from "../keys.ts";
import type { IssueStatus, TrackerContext } from "../tracker.ts";
import { askLinear } from "./linear_cli.ts";

const MOST_ISSUES = 250;
const MOST_ENTRIES = 50;
/** Linear refuses a query that could return too much, so the more issues, the less history comes with each. */
const ENTRIES_PER_QUERY = 3500;

const HISTORY = `${PAGE_INFO} nodes { createdAt toState { name } }`;

// A filter, because one deleted issue asked for by its key would null the whole answer.
const STATUSES = `query Statuses($team: String!, $numbers: [Float!], $issues: Int, $entries: Int, $after: String) {
  issues(first: $issues, after: $after, includeArchived: true, filter: {team: {key: {eq: $team}}, number: {in: $numbers}}) {
    ${PAGE_INFO} nodes { identifier state { name } history(first: $entries) { ${HISTORY} } }
  }
}`;
const MORE_HISTORY = `query History($id: String!, $after: String) {
  issue(id: $id) { history(first: 250, after: $after) { ${HISTORY} } }
}`;

const State = z.object({ name: z.string() });
const History = pageOf(z.object({ createdAt: z.string(), toState: State.nullable() }));
const IssueNode = z.object({ identifier: z.string(), state: State, history: History });
type IssueNode = z.infer<typeof IssueNode>;

/** The statuses and histories of those keys that exist: one query for each team, and one for each further page. */
export async function queryStatuses(context: TrackerContext, keys: string[]): Promise<Map<string, IssueStatus>> {
  const statuses = new Map<string, IssueStatus>();
  for (const [team, parts] of Map.groupBy(keys.flatMap((key) => splitKey(key) ?? []), ({ prefix }) => prefix)) {
    const numbers = parts.map(({ number }) => number);
    const issues = Math.min(numbers.length, MOST_ISSUES);
    const entries = Math.min(Math.floor(ENTRIES_PER_QUERY / issues), MOST_ENTRIES);
    const page = async (after?: string): Promise<Page<IssueNode>> => {
      const variables = { team, numbers, issues, entries, after };
      return (await query(context, STATUSES, variables, z.object({ issues: pageOf(IssueNode) }))).issues;
    };
    for (const issue of await allNodes(await page(), page)) {
      statuses.set(issue.identifier, { status: issue.state.name, history: await movesOf(context, issue) });
    }
  }
  return statuses;
}

async function movesOf(context: TrackerContext, issue: IssueNode): Promise<IssueStatus["history"]> {
  const shape = z.object({ issue: z.object({ history: History }) });
  const entries = await allNodes(
    issue.history,
    async (after) => (await query(context, MORE_HISTORY, { id: issue.identifier, after }, shape)).issue.history,
  );
  // The history also holds changes of title, assignee and the like.
  return entries.flatMap(({ createdAt, toState }) => toState ? [{ status: toState.name, at: createdAt }] : [])
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
}

async function query<T>(context: TrackerContext, text: string, variables: object, data: z.ZodType<T>): Promise<T> {
  const args = ["api", text, "--variables-json", JSON.stringify(variables)];
  return (await askLinear(context, args, z.object({ data }))).data;
}
