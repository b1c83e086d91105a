import { removePath } from "../../src/platform/files.ts";
import { runStep } from "../checkout.ts";

/** Left alone, V8 lets a dashboard that reads a large log again and again grow past 250 MB. */
export const HEAP_LIMITS = "--v8-flags=--max-semi-space-size=8,--heap-growing-percent=50";

export async function compile(bundleFolder: string, output: string, target: string | undefined): Promise<void> {
  // deno compile overwrites only its own output, and a portable build may be there.
  const sibling = `${output}-${Deno.pid}`;
  const flags = ["--allow-all", "--no-check", "--no-config", "--no-lock", HEAP_LIMITS, "--output", sibling];
  if (target) flags.push("--target", target);
  try {
    await runStep(Deno.execPath(), ["compile", ...flags, "main.js"], { cwd: bundleFolder });
    await Deno.rename(sibling, output);
  } finally {
    removePath(sibling);
  }
}
