import pMap from "p-map";
import type * as z from "zod";
import { parseAnswer } from "../../platform/answer.ts";
import { messageOf, RateLimitError } from "../../platform/errors.ts";
import { ProgramTimeoutError } from "../../platform/program.ts";
import { errorFrom } from "./gh.ts";
import { GraphqlClient, type PartialAnswer, type Request } from "./graphql.ts";

const BATCH_SIZE = 25;
const BATCHES_AT_ONCE = 4;
/** When this many batches of one fail with no answer in between, GitHub is down and halving is futile. */
const FUTILE_AFTER = 3;

/** GitHub cuts a query off after ten seconds, in one of these ways. */
function isOverload(error: unknown): boolean {
  return /HTTP 50[24]|result of a timeout|respond to your request in time/.test(messageOf(error));
}

/** Reads one top-level field of a batch's answer. It throws when the batch, or that field, failed. */
export type FieldReader = <T>(alias: string, shape: z.ZodType<T>) => T;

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
      read = readerOf(await this.askPartial(job.request(batch)));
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
  return (alias, shape) => {
    // A field that an error nulled deep inside would otherwise read as empty.
    const error = errors.find(({ path }) => path?.[0] === alias);
    if (error) throw errorFrom(error.message);
    return parseAnswer("GitHub", shape, data[alias]);
  };
}
