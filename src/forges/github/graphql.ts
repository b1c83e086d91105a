import * as z from "zod";
import { parseAnswer } from "../../platform/answer.ts";
import { parseJson } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { GraphqlReply } from "../graphql_reply.ts";
import type { Repository } from "../pull_request.ts";
import { errorFrom, ghApi, ghFailure } from "./gh.ts";
import { MERGING_FIELD } from "./pull_request_fields.ts";

/** What PABLO can do without, and older Enterprise servers lack: the complaint, and what to take out of the query. */
const OPTIONAL_PARTS: [complaint: RegExp, part: RegExp | string][] = [
  ...["isInMergeQueue", "event", "mergeStateStatus"].map((field): [RegExp, RegExp] => [
    new RegExp(`^Field '${field}' doesn't exist`),
    new RegExp(`\\b${field}\\b`, "g"),
  ]),
  [/Field 'isInMergeQueue' doesn't exist|MergeQueueEvent|MERGE_QUEUE_EVENT/, MERGING_FIELD],
];

/** A query with its variables. `$owner` and `$name` are always supplied. */
export interface Request {
  query: string;
  variables?: Record<string, unknown>;
}

/** An answer that may be partial: each error's path begins with the top-level field it spoils. */
export interface PartialAnswer {
  data: Record<string, unknown>;
  errors: z.infer<typeof GraphqlReply>["errors"];
}

/** GraphQL calls about one repository. It remembers the fields that the server turned out to lack. */
export class GraphqlClient {
  readonly #lacking = new Set<RegExp | string>();

  constructor(readonly host: Host, readonly repository: Repository) {}

  /** Throws unless the server answered at least in part. */
  async askPartial(request: Request): Promise<PartialAnswer> {
    const omitted = [...this.#lacking];
    const query = omitted.reduce<string>((text, part) => text.replaceAll(part, ""), request.query);
    const { owner, name } = this.repository;
    // On stdin, because gh's flags would turn a branch called 2 into a number and expand @file.
    const body = JSON.stringify({ query, variables: { owner, name, ...request.variables } });
    const result = await ghApi(this.host, this.repository, ["graphql", "--input", "-"], body);

    // gh exits 1 on a partial answer, yet prints it.
    const { data, errors = [] } = GraphqlReply.safeParse(parseJson(result.stdout)).data ?? {};
    if (data && errors.every((error) => error.path?.length)) return { data, errors };
    const lacking = OPTIONAL_PARTS.filter(([complaint, part]) =>
      !omitted.includes(part) && errors.some(({ message }) => complaint.test(message))
    );
    if (lacking.length > 0) {
      lacking.forEach(([, part]) => this.#lacking.add(part));
      return await this.askPartial(request);
    }
    if (result.code !== 0) throw ghFailure(this.repository, result);
    throw errorFrom(errors[0]?.message ?? "GitHub's answer holds no data");
  }

  /** Throws unless the answer is whole and has the expected shape. */
  async ask<T>(request: Request, shape: z.ZodType<T>): Promise<T> {
    const { data, errors } = await this.askPartial(request);
    if (errors[0]) throw errorFrom(errors[0].message);
    return parseAnswer("GitHub", shape, data);
  }

  /** Selects `fields` of one pull request. `fragments` are the definitions that they use. */
  async askPullRequest<T>(number: number, selection: Selection, shape: z.ZodType<T>): Promise<T> {
    const { fields, fragments = "", after } = selection;
    const query = `query PullRequest($owner: String!, $name: String!, $number: Int!${after ? ", $after: String" : ""}) {
      repository(owner: $owner, name: $name) { pullRequest(number: $number) { ${fields} } }
    } ${fragments}`;
    const answer = z.object({ repository: z.object({ pullRequest: shape }) });
    return (await this.ask({ query, variables: { number, after } }, answer)).repository.pullRequest;
  }
}

interface Selection {
  fields: string;
  fragments?: string;
  /** The cursor that `fields` refers to as `$after`. */
  after?: string;
}
