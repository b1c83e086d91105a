import * as z from "zod";
import { parseAnswer } from "../../platform/answer.ts";
import { MINUTE_MS } from "../../platform/clock.ts";
import { PabloError, RateLimitError } from "../../platform/errors.ts";
import { parseJson } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { runInGroup } from "../../platform/process_group.ts";
import { complaintOf, type ProgramResult, runProgram } from "../../platform/program.ts";
import type { Repository } from "../pull_request.ts";
import { forgetLogins, loginFor, loginHint, type TeaLogin } from "./logins.ts";
import { apiCommand, describeRefusal, GiteaRefusal, replyIn, TEA_OPTIONS, type TeaReply } from "./tea.ts";

export const AT_ONCE = { concurrency: 4 };
/** Up to this many are asked about one by one in every poll, whether or not they seem to have changed. */
export const FEW = 10;
const POST_FORM = ["--method=POST", "--header=Content-Type:application/x-www-form-urlencoded"];
const PAGE_SIZE = 50;
const MOST_PAGES = 200;
const DOWNLOAD_LIMIT_MS = 5 * MINUTE_MS;

export function repoPath({ owner, name }: Repository, path: string): string {
  return `repos/${owner}/${name}/${path}`;
}

/** Gitea sends an empty list as null. */
export function listOf<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  return z.array(item).nullable().transform((items) => items ?? []);
}

export interface PagingOptions<T> {
  /** Ends a sorted list early. */
  until?(item: T): boolean;
  /** Fewer items than the server counted are an error. Other lists count entries that this login may not see. */
  whole?: boolean;
}

/** The REST calls of one piece of work to one server. Once the server is down or refuses the login, it sends no more. */
export class GiteaClient {
  requests = 0;
  /** The server's clock at its first answer, in milliseconds. All that this client read is at least that new. */
  startedAt: number | null = null;
  retryAfterSeconds: number | undefined;
  #login: Promise<TeaLogin> | undefined;
  #outage: unknown;

  constructor(readonly host: Host, readonly server: string) {}

  login(): Promise<TeaLogin> {
    return this.#login ??= loginFor(this.host, this.server);
  }

  async get<T>(path: string, shape: z.ZodType<T>): Promise<T> {
    return parseAnswer("Gitea", shape, parseJson((await this.#send(path)).body));
  }

  /** Every page. A short page need not be the last: the server may have a lower limit, or hide entries. */
  async all<T>(path: string, shape: z.ZodType<T[]>, { until, whole }: PagingOptions<T> = {}): Promise<T[]> {
    const items: T[] = [];
    for (let page = 1; page <= MOST_PAGES; page++) {
      const reply = await this.#send(`${path}${path.includes("?") ? "&" : "?"}limit=${PAGE_SIZE}&page=${page}`);
      const found = parseAnswer("Gitea", shape, parseJson(reply.body));
      items.push(...found);
      const total = Number(reply.header("X-Total-Count") ?? NaN);
      if (items.length >= total || (until && found.some(until))) return items;
      if (found.length > 0 || page * PAGE_SIZE < total) continue;
      if (whole && items.length < total) throw new PabloError(`Gitea listed ${items.length} of ${total} entries`);
      return items;
    }
    throw new PabloError(`Gitea's list has over ${MOST_PAGES} pages`);
  }

  /** tea splits an argument at its commas, so the one field goes through stdin. */
  async patch<T>(path: string, [field, text]: [string, string], shape: z.ZodType<T>): Promise<T> {
    const { body } = await this.#send(path, ["--method=PATCH", `--Field=${field}=@-`], text);
    return parseAnswer("Gitea", shape, parseJson(body));
  }

  /** `tea api` cannot put a list into JSON, but Gitea also takes a form's fields from the query. */
  async post(path: string): Promise<void> {
    await this.#send(path, POST_FORM);
  }

  /** As {@link post}, with what it made. */
  async create<T>(path: string, shape: z.ZodType<T>): Promise<T> {
    return parseAnswer("Gitea", shape, parseJson((await this.#send(path, POST_FORM)).body));
  }

  /** `onText` gets an error's body too, before the error is thrown. */
  async download(path: string, onText: (text: string) => void): Promise<void> {
    const login = await this.login();
    const options = { ...TEA_OPTIONS, timeoutMs: DOWNLOAD_LIMIT_MS, onStdout: onText };
    this.#accept(login, await runInGroup(this.host, apiCommand(login.name, path), options));
  }

  async #send(path: string, flags: string[] = [], stdin?: string): Promise<TeaReply> {
    const login = await this.login();
    if (this.#outage) throw this.#outage;
    this.requests++;
    const result = await runProgram(this.host, apiCommand(login.name, path, flags), { ...TEA_OPTIONS, stdin })
      .catch((error) => Promise.reject(this.#outage = error));
    return this.#accept(login, result);
  }

  #accept(login: TeaLogin, result: ProgramResult): TeaReply {
    const reply = replyIn(result);
    if (!reply || reply.status === 401) {
      forgetLogins(this.host.env);
      throw this.#outage = reply
        ? new GiteaRefusal(reply.status, describeRefusal(reply), loginHint(login.url))
        : new PabloError(`no answer from ${this.server}: ${complaintOf(result)}`, { hint: "Check with: pablo doctor" });
    }
    this.startedAt ??= Date.parse(reply.header("Date") ?? "") || null;
    if (reply.status >= 200 && reply.status < 300) return reply;
    this.retryAfterSeconds = Number(reply.header("Retry-After")) || this.retryAfterSeconds;
    if (reply.status === 429) throw this.#outage = new RateLimitError(describeRefusal(reply));
    const refusal = new GiteaRefusal(reply.status, describeRefusal(reply));
    // These come from a proxy whose Gitea is down.
    if (reply.status >= 502) this.#outage = refusal;
    throw refusal;
  }
}
