import { removePath } from "../../src/platform/files.ts";
import { runStep } from "../checkout.ts";

export async function compile(bundleFolder: string, output: string, target: string | undefined): Promise<void> {
  // deno compile overwrites only its own output, and a portable build may be there.
  const sibling = `${output}-${Deno.pid}`;
  const flags = ["--allow-all", "--no-check", "--no-config", "--no-lock", "--output", sibling];
  // Left alone, V8 lets a dashboard that reads a large log again and again grow past 250 MB.
  flags.push("--v8-flags=--max-semi-space-size=8,--heap-growing-percent=50");
  if (target) flags.push("--target", target);
  try {
    await runStep(Deno.execPath(), ["compile", ...flags, "main.js"], { cwd: bundleFolder });
    await Deno.rename(sibling, output);
  } finally {
    removePath(sibling);
  }
}
