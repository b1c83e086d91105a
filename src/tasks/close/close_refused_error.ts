import { PabloError } from "../../platform/errors.ts";
import type { TaskId } from "../task_store.ts";

/** A reason to keep the task that no flag overrides. To a poll it is no failure. */
export class CloseRefusedError extends PabloError {
  constructor({ branch }: TaskId, readonly reason: string, hint: string) {
    super(`Cannot close "${branch}": ${reason}`, { hint });
  }
}
