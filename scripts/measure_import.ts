// deno run --allow-all scripts/measure_import.ts <folder that holds .claude, .github or .opencode>
import { cpSync } from "node:fs";
import { join } from "node:path";
import { removePath } from "../src/platform/files.ts";
import { TARGET_NAMES } from "../src/runtimes/registry.ts";
import { judgeRoundTrip } from "./agent_files/judge.ts";
import { inCheckout, runStep, say } from "./checkout.ts";

const WANTED_SHARE = 0.98;

const [data] = Deno.args;
if (!data) {
  say("Name a folder that holds .claude, .github or .opencode. It is copied, and dist/pablo is run on the copy.");
  Deno.exit(2);
}

const scratch = Deno.makeTempDirSync();
try {
  const copy = join(scratch, "repository");
  cpSync(data, copy, { recursive: true, verbatimSymlinks: true });
  const options = { cwd: copy, clearEnv: true, env: { HOME: join(scratch, "home"), PATH: "/usr/bin:/bin" } };
  const pablo = (...args: string[]): Promise<string> => runStep(inCheckout("dist/pablo"), args, options);
  await runStep("git", ["init", "--quiet"], options);
  await pablo("compile:import", "--targets", TARGET_NAMES.join(",")).catch((error: Error) => say(error.message));
  await pablo("compile");
  await pablo("compile", "--check");

  const verdicts = judgeRoundTrip(data, copy);
  for (const { path, targets, widened, lost } of verdicts) {
    if (targets < TARGET_NAMES.length) say(`${path}: compiled for ${targets} targets`);
    if (widened.length > 0) say(`${path}: widened in ${widened.join("; ")}`);
    if (lost.length > 0) say(`${path}: lost ${lost.join(", ")}`);
  }
  const whole = verdicts.filter(({ targets }) => targets === TARGET_NAMES.length).length;
  const widened = verdicts.filter((verdict) => verdict.widened.length > 0).length;
  const lossy = verdicts.filter((verdict) => verdict.lost.length > 0).length;
  say(`${whole} of ${verdicts.length} compiled for every target; ${widened} widened; ${lossy} lost something`);
  Deno.exitCode = whole > 0 && whole >= WANTED_SHARE * verdicts.length && widened + lossy === 0 ? 0 : 1;
} finally {
  removePath(scratch);
}
