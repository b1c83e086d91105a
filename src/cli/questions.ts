import { EXIT_INTERRUPTED, PabloError } from "../platform/errors.ts";
import type { Call } from "./command.ts";

/** Asks a yes/no question whose default is no. `--yes` answers it; without a terminal it is an error. */
export async function confirm(call: Call, question: string): Promise<boolean> {
  if (call.flag("yes")) return true;
  if (!call.terminal.interactive) {
    throw new PabloError(`Cannot ask without a terminal: ${question}`, { hint: "Add --yes to confirm." });
  }
  const prompts = await import("@clack/prompts");
  return answerOf(await prompts.confirm({ message: question, initialValue: false }));
}

/** Unwraps the answer to a prompt; Ctrl-C ends the command. */
export function answerOf<T>(answer: T): Exclude<T, symbol> {
  if (typeof answer === "symbol") throw new PabloError("Cancelled", { exitCode: EXIT_INTERRUPTED });
  return answer as Exclude<T, symbol>;
}
