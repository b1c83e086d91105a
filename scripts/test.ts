// deno task test [--unit] [--compiled] [test files or folders] [--filter <text>]
import { join } from "node:path";
import { parseArgs } from "node:util";
import { messageOf } from "../src/platform/errors.ts";
import { listFolder, readText } from "../src/platform/files.ts";
import { inCheckout, runStep, say } from "./checkout.ts";
import { findTool, installTools } from "./testing/tools.ts";

/** These folders drive the built executable and outside programs. */
const WHOLE_PROGRAM_FOLDERS = ["conformance", "e2e"];
/** What `--unit` leaves out: those, the folders that work on real repositories, and the long random searches. */
const SLOW_FOLDERS = [...WHOLE_PROGRAM_FOLDERS, "backends", "git", "sandbox", "sync", "tasks", "yolo"];
const SLOW_FILES = "tests/**/*_property_test.ts";

const { values: flags, positionals } = parseArgs({
  args: Deno.args,
  allowPositionals: true,
  options: { unit: { type: "boolean" }, compiled: { type: "boolean" }, filter: { type: "string" } },
});

const scratch = await Deno.makeTempDir({ prefix: "pablo-" });
try {
  Deno.exitCode = await runTests();
} catch (error) {
  say(messageOf(error));
  Deno.exitCode = 1;
} finally {
  await Deno.remove(scratch, { recursive: true }).catch(() => say(`Could not remove ${scratch}`));
}

async function runTests(): Promise<number> {
  // The tests themselves may have no network, so every dependency is fetched now.
  await runStep(Deno.execPath(), ["install", "--frozen"]);
  const folders = listFolder(inCheckout("tests")).filter((entry) => entry.isDirectory).map((entry) => entry.name);
  const chosen = positionals.length > 0
    ? positionals
    : folders.filter((name) => !flags.unit || !SLOW_FOLDERS.includes(name)).map((name) => `tests/${name}`);
  const executable = join(scratch, "pablo");
  if (!flags.unit) await prepareTools();
  if (chosen.some((path) => WHOLE_PROGRAM_FOLDERS.some((folder) => path.includes(`tests/${folder}`)))) {
    await runStep(Deno.execPath(), ["task", "build", flags.compiled ? "--release" : "--portable"]);
    await Deno.copyFile(inCheckout("dist/pablo"), executable);
  }

  const report = join(scratch, "report.xml");
  const test = [Deno.execPath(), "test", "--allow-all", "--no-check", "--parallel", `--junit-path=${report}`];
  if (flags.unit) test.push(`--ignore=${SLOW_FILES}`);
  if (flags.filter) test.push(`--filter=${flags.filter}`);
  const [program = "", ...args] = [...await isolationPrefix(), ...test, ...chosen];
  const env = { PABLO_TEST_EXECUTABLE: executable, PABLO_TEST_SCRATCH: scratch };
  const { code } = await new Deno.Command(program, { args, env, cwd: inCheckout(), stdin: "null" }).spawn().status;
  say(summarise(readText(report) ?? "", code));
  return code;
}

async function prepareTools(): Promise<void> {
  const missing = await installTools();
  if (missing.length === 0) return;
  if (Deno.env.get("CI") === "true") throw new Error(`Cannot run the tests: missing ${missing.join(", ")}`);
  say(`Skipping the tests that need ${missing.join(", ")}`);
}

/** Where the system allows it: no network but loopback, and no process that a test can signal or leave outside. */
async function isolationPrefix(): Promise<string[]> {
  const ip = findTool("ip");
  const namespaces = ["unshare", "--net", "--pid", "--kill-child", "--mount-proc"];
  // The shell stays as process 1, which collects orphans.
  const prefix = [...namespaces, "sh", "-c", '"$0" link set lo up && "$@"; exit', ip ?? "ip"];
  return await runStep("env", [...prefix, "true"]).then(() => prefix, () => []);
}

function summarise(junitReport: string, exitCode: number): string {
  const count = (tag: string): number => junitReport.split(`<${tag}`).length - 1;
  const failed = count("failure") + count("error");
  const skipped = count("skipped");
  const passed = count("testcase ") - failed - skipped;
  // The report leaves out a test file that fails to load.
  return `${passed} passed, ${exitCode === 0 ? failed : Math.max(failed, 1)} failed, ${skipped} skipped`;
}
