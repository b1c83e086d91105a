// deno task install [the flags of pablo system:install]
import { inCheckout, say } from "./checkout.ts";

say("Building PABLO");
// The build prints for itself, so that its notice of a fallback to the portable form is seen.
Deno.exitCode = await show(Deno.execPath(), ["task", "--quiet", "build"], { cwd: inCheckout(), stdin: "null" }) ||
  await show(inCheckout("dist/pablo"), ["system:install", "--guided", ...Deno.args]);

/** Runs a program on this terminal, and returns its exit code. */
async function show(program: string, args: string[], options: Deno.CommandOptions = {}): Promise<number> {
  return (await new Deno.Command(program, { args, ...options }).spawn().status).code;
}
