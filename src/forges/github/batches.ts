import pMap from "p-map";
import type * as z from "zod";
import { parseAnswer, rateLimitIn } from "../../platform/answer.ts";
import { messageOf, PabloError, RateLimitError } from "../../platform/errors.ts";
import { ProgramTimeoutError } from "../../platform/program.ts";
import { errorFrom } from "./gh.ts";
import { GraphqlClient, type PartialAnswer, type Request } from "./graphql.ts";

const BATCH_SIZE = 25;
const BATCHES_AT_ONCE = 4;
/** When this many batches of one fail with no answer in between, GitHub is down and halving is futile. */
const FUTILE_AFTER = 3;

/** GitHub cuts a query off when it takes ten seconds or is too heavy, in one of these ways. */
function isOverload(error: unknown): boolean {
  return /HTTP 50[24]|result of a timeout|respond to your request in time|Resource limits/.test(messageOf(error));
}

/**
 * Reads one top-level field of a batch's answer. It throws when the batch, or that field, failed. `spare` names the
 * fields of a pull request in it that may fail alone: they are taken out, and their errors listed under `unread`.
 */
export type FieldReader = <T>(alias: string, shape: z.ZodType<T>, spare?: readonly string[]) => T;

/** The batch was answered, but not this field of it. */
export class FieldError extends PabloError {}

export interface BatchJob<Item> {
  request(batch: Item[]): Request;
  /** Called once for each item, with its place in the batch. */
  take(item: Item, index: number, read: FieldReader): Promise<void>;
}

/** The client of one poll. It sends nothing more once GitHub has refused for quota, or is plainly down. */
export class BatchClient extends GraphqlClient {
  #stoppedBy: unknown = null;
  #failedAlone = 0;

  override async askPartial(request: Request): Promise<PartialAnswer> {
    if (this.#stoppedBy) throw this.#stoppedBy;
    try {
      const answer = await super.askPartial(request);
      this.#failedAlone = 0;
      const refusal = answer.errors.map(({ message }) => errorFrom(message)).find((error) =>
        error instanceof RateLimitError
      );
      if (refusal) this.#stoppedBy = refusal;
      return answer;
    } catch (error) {
      if (error instanceof RateLimitError || error instanceof ProgramTimeoutError) this.#stoppedBy = error;
      throw error;
    }
  }

  async inBatches<Item>(items: readonly Item[], job: BatchJob<Item>): Promise<void> {
    const count = Math.ceil(items.length / BATCH_SIZE);
    const batches = Array.from({ length: count }, (_, n) => items.slice(n * BATCH_SIZE, (n + 1) * BATCH_SIZE));
    await pMap(batches, (batch) => this.#send(batch, job), { concurrency: BATCHES_AT_ONCE });
  }

  async #send<Item>(batch: Item[], job: BatchJob<Item>): Promise<void> {
    let read: FieldReader;
    try {
      const answer = await this.askPartial(job.request(batch));
      const cutOff = answer.errors.find(({ message }) => isOverload(message));
      if (cutOff && batch.length > 1) throw errorFrom(cutOff.message);
      read = readerOf(answer);
    } catch (error) {
      if (isOverload(error) && !this.#stoppedBy) {
        if (batch.length > 1) {
          const half = Math.ceil(batch.length / 2);
          await this.#send(batch.slice(0, half), job);
          return await this.#send(batch.slice(half), job);
        }
        if (++this.#failedAlone >= FUTILE_AFTER) this.#stoppedBy = error;
      }
      read = () => {
        throw error;
      };
    }
    for (const [index, item] of batch.entries()) await job.take(item, index, read);
  }
}

function readerOf({ data, errors }: PartialAnswer): FieldReader {
  return (alias, shape, spare = []) => {
    const { pullRequest } = (data[alias] ?? {}) as { pullRequest?: Record<string, unknown> | null };
    const unread: Record<string, string> = {};
    // A field that an error nulled deep inside would otherwise read as empty.
    for (const { path, message } of errors.filter(({ path }) => path?.[0] === alias)) {
      const field = spare.find((name) => name === path?.[2]);
      if (!field || !pullRequest) throw rateLimitIn(message) ?? new FieldError(message);
      unread[field] = message;
      Object.assign(pullRequest, { [field]: undefined, unread });
    }
    return parseAnswer("GitHub", shape, data[alias]);
  };
}
