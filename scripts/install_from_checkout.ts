// deno task install [the flags of pablo system:install]
import { messageOf } from "../src/platform/errors.ts";
import { inCheckout, runStep, say } from "./checkout.ts";

try {
  say("Building PABLO");
  await runStep(Deno.execPath(), ["task", "build"]);
  const install = new Deno.Command(inCheckout("dist/pablo"), { args: ["system:install", "--guided", ...Deno.args] });
  Deno.exitCode = (await install.spawn().status).code;
} catch (error) {
  say(messageOf(error));
  Deno.exitCode = 1;
}
