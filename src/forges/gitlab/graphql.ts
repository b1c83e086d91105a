import * as z from "zod";
import { parseAnswer } from "../../platform/answer.ts";
import { messageOf, NoSuchItemError, PabloError, RateLimitError } from "../../platform/errors.ts";
import { parseJson } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { ProgramTimeoutError } from "../../platform/program.ts";
import { capitalise } from "../../platform/wording.ts";
import { GraphqlReply } from "../graphql_reply.ts";
import { glabApi, glabFailure, GlabLoginError } from "./glab.ts";

/** Fields that PABLO can do without, and that older servers lack. */
const OPTIONAL_FIELDS = ["detailedMergeStatus", "resolvedDiscussionsCount"];
/** When this many calls in a row have failed, GitLab is down and smaller ones are futile. */
const FUTILE_AFTER = 8;

export class HiddenProjectError extends PabloError {}

export type GraphqlVariables = Record<string, unknown>;

/** What GitLab says of a project. Each error's path begins below `project`. */
export interface ProjectAnswer {
  project: unknown;
  errors: { message: string; path: (string | number)[] }[];
  viewer: string;
}

/** The types of the variables that queries use, by name. */
const VARIABLE_TYPES: Record<string, string> = {
  path: "ID!",
  iid: "String!",
  iids: "[String!]",
  branches: "[String!]",
  pipeline: "ID!",
  count: "Int!",
  after: "String",
};

/** The GraphQL calls of one piece of work. It sends nothing more once GitLab has refused the login or the quota. */
export class GitLabClient {
  calls = 0;
  /** Those of the last answer. */
  headers = new Map<string, string>();
  readonly #lacking = new Set<string>();
  #stoppedBy: unknown = null;
  #failures = 0;

  constructor(readonly host: Host, readonly server: string) {}

  /** Selects `fields` of a project. Throws unless GitLab showed it at least in part. */
  async askPartial(path: string, fields: string, variables: GraphqlVariables = {}): Promise<ProjectAnswer> {
    const body = `currentUser { username } project(fullPath: $path) { ${fields} }`;
    const declared = Object.entries(VARIABLE_TYPES).filter(([name]) => new RegExp(`\\$${name}\\b`).test(body))
      .map(([name, type]) => `$${name}: ${type}`);
    const { data, errors } = await this.#send(`query(${declared.join(", ")}) { ${body} }`, { path, ...variables });
    const viewer = z.object({ username: z.string() }).safeParse(data?.currentUser).data?.username;
    if (errors[0] && !(viewer && data?.project)) throw new PabloError(errors[0].message);
    // Without a token glab asks anonymously, and GitLab answers with whatever is public.
    if (!viewer) throw this.#stoppedBy = new GlabLoginError(`glab is not logged in to ${this.server}`, this.server);
    if (!data?.project) {
      throw new HiddenProjectError(`${this.server} has no project ${path}, or hides it from ${viewer}`, {
        hint: "If the project has moved, update the remote's address or issue_tracker.repo.",
      });
    }
    const below = errors.map(({ message, path }) => ({ message, path: path?.slice(1) ?? [] }));
    return { project: data.project, errors: below, viewer };
  }

  /** Throws unless the answer is whole and has the expected shape. */
  async ask<T>(path: string, fields: string, variables: GraphqlVariables, shape: z.ZodType<T>): Promise<T> {
    const { project, errors } = await this.askPartial(path, fields, variables);
    if (errors[0]) throw new PabloError(errors[0].message);
    return parseAnswer("GitLab", shape, project);
  }

  /** Selects `fields` of one merge request. */
  async askMergeRequest<T>(
    path: string,
    number: number,
    fields: string,
    shape: z.ZodType<T>,
    after?: string,
  ): Promise<T> {
    const answer = z.object({ mergeRequest: shape.nullable() });
    const variables = { iid: String(number), after };
    const { mergeRequest } = await this.ask(path, `mergeRequest(iid: $iid) { ${fields} }`, variables, answer);
    if (mergeRequest === null) throw notShown(`!${number}`);
    return mergeRequest;
  }

  /** Runs a mutation, and returns the refusals that GitLab lists in its result. */
  async mutate(name: string, input: GraphqlVariables): Promise<string[]> {
    const type = `${capitalise(name)}Input`;
    const { data, errors } = await this.#send(`mutation($input: ${type}!) { ${name}(input: $input) { errors } }`, {
      input,
    });
    if (errors[0]) throw new PabloError(errors[0].message);
    return parseAnswer("GitLab", z.object({ errors: z.array(z.string()) }), data?.[name]).errors;
  }

  async #send(query: string, variables: GraphqlVariables): Promise<z.infer<typeof GraphqlReply>> {
    if (this.#stoppedBy) throw this.#stoppedBy;
    try {
      const reply = await this.#post(query, variables);
      this.#failures = 0;
      return reply;
    } catch (error) {
      const isFinal = [RateLimitError, GlabLoginError, ProgramTimeoutError].some((kind) => error instanceof kind);
      if (isFinal || (!/complexity/.test(messageOf(error)) && ++this.#failures >= FUTILE_AFTER)) {
        this.#stoppedBy = error;
      }
      throw error;
    }
  }

  async #post(wanted: string, variables: GraphqlVariables): Promise<z.infer<typeof GraphqlReply>> {
    const query = [...this.#lacking].reduce((text, field) => text.replaceAll(field, ""), wanted);
    // glab's flags cannot carry a list, and --input sets no content type.
    const args = ["graphql", "--include", "--input", "-", "--header", "Content-Type: application/json"];
    this.calls++;
    const result = await glabApi(this.host, this.server, args, JSON.stringify({ query, variables }));
    const [head = "", ...rest] = result.stdout.split("\r\n\r\n");
    this.headers = new Map(
      [...head.matchAll(/^([\w-]+): (.*)$/gm)].map(([, name = "", value = ""]) => [name.toLowerCase(), value]),
    );

    // glab exits 1 on a partial answer, yet prints it.
    const { data, errors = [] } = GraphqlReply.safeParse(parseJson(rest.join(""))).data ?? {};
    if (data) return { data, errors };
    const lacking = OPTIONAL_FIELDS.filter((field) =>
      query.includes(field) && errors.some(({ message }) => message.startsWith(`Field '${field}' doesn't exist`))
    );
    if (lacking.length > 0) {
      lacking.forEach((field) => this.#lacking.add(field));
      return await this.#post(wanted, variables);
    }
    if (result.code !== 0) throw glabFailure(this.server, { ...result, stdout: "" });
    throw new PabloError(errors[0]?.message ?? `the answer of ${this.server} holds no data`);
  }
}

/** GitLab answers alike for what does not exist and for what the login may not see. */
export function notShown(reference: string): PabloError {
  return new NoSuchItemError(`${reference} does not exist, or is hidden from this login`);
}
