import { resolve } from "node:path";
import { carryOutRun } from "../../dispatch/carry_out_run.ts";
import { EXIT_FAILURE } from "../../platform/errors.ts";
import { printable } from "../../platform/printable.ts";
import type { Call } from "../command.ts";

export async function run({ host, terminal, required }: Call): Promise<number> {
  const ended = await carryOutRun(
    host,
    resolve(host.cwd, required("folder")),
    (text) => terminal.print(printable(text)),
  );
  return !ended || ended.status === "succeeded" ? 0 : EXIT_FAILURE;
}
