// deno task build [--portable] [--release] [--target <triple>] [--output <file>]
import { dirname, resolve } from "node:path";
import { parseArgs } from "node:util";
import { messageOf } from "../src/platform/errors.ts";
import { removePath } from "../src/platform/files.ts";
import { bundle } from "./build/bundle.ts";
import { compile } from "./build/compile.ts";
import { buildPortable } from "./build/portable.ts";
import { tryExecutable } from "./build/trial.ts";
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
/** A build takes the place of the one before only once it has passed its trial. */
const candidate = `${output}-${Deno.pid}`;
// Outside the checkout, so that nothing in it can be picked up by accident.
const bundleFolder = await Deno.makeTempDir({ prefix: "pablo-bundle-" });
try {
  await Deno.mkdir(dirname(output), { recursive: true });
  await bundle(bundleFolder);
  await (flags.portable ? makePortable() : makeCompiled().catch(fallBack));
  await Deno.rename(candidate, output);
  say(`Built ${output}`);
} catch (error) {
  say(messageOf(error));
  Deno.exitCode = 1;
} finally {
  removePath(candidate);
  removePath(bundleFolder);
}

async function makePortable(): Promise<void> {
  await buildPortable(bundleFolder, candidate);
  await tryExecutable(candidate);
}

async function makeCompiled(): Promise<void> {
  await compile(bundleFolder, candidate, flags.target);
  if ((flags.target ?? Deno.build.target) === Deno.build.target) await tryExecutable(candidate);
  else say(`Notice: the build for ${flags.target} cannot run on this machine, so it was not tried.`);
}

async function fallBack(error: unknown): Promise<void> {
  if (flags.release || flags.target) throw error;
  const cause = /denort|dl\.deno\.land/.test(messageOf(error))
    ? "deno compile could not download its base executable."
    : messageOf(error).trim();
  say(`Notice: building the portable executable instead of a compiled one. ${cause}`);
  await makePortable();
}
