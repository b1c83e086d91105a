// deno task build [--portable] [--release] [--target <triple>] [--output <file>]
import { dirname, resolve } from "node:path";
import { parseArgs } from "node:util";
import { messageOf } from "../src/platform/errors.ts";
import { bundle } from "./build/bundle.ts";
import { compile } from "./build/compile.ts";
import { buildPortable } from "./build/portable.ts";
import { inCheckout, say } from "./checkout.ts";

const { values: flags } = parseArgs({
  args: Deno.args,
  options: {
    portable: { type: "boolean" },
    release: { type: "boolean" },
    target: { type: "string" },
    output: { type: "string", default: inCheckout("dist/pablo") },
  },
});

const output = resolve(flags.output);
// Outside the checkout, so that nothing in it can be picked up by accident.
const bundleFolder = await Deno.makeTempDir({ prefix: "pablo-bundle-" });
try {
  await Deno.mkdir(dirname(output), { recursive: true });
  await bundle(bundleFolder);
  if (flags.portable) await buildPortable(bundleFolder, output);
  else await compileOrFallBack();
  say(`Built ${output}`);
} catch (error) {
  say(messageOf(error));
  Deno.exitCode = 1;
} finally {
  await Deno.remove(bundleFolder, { recursive: true });
}

async function compileOrFallBack(): Promise<void> {
  try {
    await compile(bundleFolder, output, flags.target);
  } catch (error) {
    const downloadFailed = /denort|dl\.deno\.land/.test(messageOf(error));
    if (!downloadFailed || flags.release || flags.target) throw error;
    say("Notice: deno compile could not download its base executable. Building the portable executable instead.");
    await buildPortable(bundleFolder, output);
  }
}
