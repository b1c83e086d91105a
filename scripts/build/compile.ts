import { runStep } from "../checkout.ts";

export async function compile(bundleFolder: string, output: string, target: string | undefined): Promise<void> {
  const flags = ["--allow-all", "--no-check", "--no-config", "--no-lock", "--output", output];
  if (target) flags.push("--target", target);
  await runStep(Deno.execPath(), ["compile", ...flags, "main.js"], { cwd: bundleFolder });
}
