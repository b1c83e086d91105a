// deno task generate [--check]
import { relative } from "node:path";
import { parseArgs } from "node:util";
import { generateAgents } from "../src/compiler/generate.ts";
import { describeReport, isDrift } from "../src/compiler/report.ts";
import { TRACKER_NAMES } from "../src/domain/tracker_name.ts";
import { messageOf, PabloError } from "../src/platform/errors.ts";
import { createHost } from "../src/platform/host.ts";
import { RUNTIME_NAMES } from "../src/runtimes/registry.ts";
import { inCheckout, say } from "./checkout.ts";
import { generateReferencePages } from "./reference/pages.ts";

// A home of its own, so that the developer's templates and projects cannot reach what is committed.
const host = createHost({ env: { PABLO_HOME: inCheckout(".cache/generate") }, cwd: inCheckout(), warn: say });

try {
  const { values: { check } } = parseArgs({ args: Deno.args, options: { check: { type: "boolean" } } });
  const options = { runtimes: RUNTIME_NAMES, trackers: TRACKER_NAMES, outputDir: "generated", check };
  const report = await generateAgents(host, options);
  say(describeReport(report, (path) => relative(host.cwd, path)));
  const pages = generateReferencePages({ check: check ?? false });
  for (const page of pages) say(`${check ? "stale" : "~"} ${page}`);
  if (report.files.some(isDrift) || (check && pages.length > 0)) {
    throw new PabloError("Generated files are out of date", {
      hint: "Run `deno task generate` and commit the result.",
    });
  }
} catch (error) {
  say(messageOf(error));
  if (error instanceof PabloError && error.hint) say(error.hint);
  Deno.exitCode = 1;
}
