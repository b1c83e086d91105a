import { runStep } from "../checkout.ts";

/** Left alone, V8 lets a dashboard that reads a large log again and again grow past 250 MB. */
export const HEAP_LIMITS = "--v8-flags=--max-semi-space-size=8,--heap-growing-percent=50";

export async function compile(bundleFolder: string, output: string, target: string | undefined): Promise<void> {
  const flags = ["--allow-all", "--no-check", "--no-config", "--no-lock", HEAP_LIMITS, "--output", output];
  if (target) flags.push("--target", target);
  await runStep(Deno.execPath(), ["compile", ...flags, "main.js"], { cwd: bundleFolder });
}
