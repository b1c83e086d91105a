import { answerGh } from "../../demo/simulated_gh.ts";
import type { Call } from "../command.ts";

export async function run(call: Call): Promise<void> {
  const input = (): Promise<string> => new Response(Deno.stdin.readable).text();
  call.terminal.print(await answerGh(call.host, call.required("state"), call.list("args"), input));
}
