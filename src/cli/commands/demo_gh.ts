import { answerGh } from "../../demo/simulated_gh.ts";
import { readStdin } from "../../platform/read_stdin.ts";
import type { Call } from "../command.ts";

export async function run(call: Call): Promise<void> {
  call.terminal.print(await answerGh(call.host, call.required("state"), call.list("args"), readStdin));
}
