import { PabloError } from "../../platform/errors.ts";
import type { Host } from "../../platform/host.ts";
import { complaintOf, runProgram } from "../../platform/program.ts";

export type Generation = 1 | 2;

/** Otherwise OpenCode 2 hands the session to a shared service, which ignores our variables and outlives a stop. */
export const OWN_SERVER: Record<Generation, string[]> = { 1: [], 2: ["--standalone"] };

export async function generationOf(host: Host): Promise<Generation> {
  const result = await runProgram(host, ["opencode", "--version"], { cwd: "/" });
  const major = result.code === 0 ? /(\d+)\.\d+\.\d+/.exec(result.stdout)?.[1] : undefined;
  if (major !== undefined) return Number(major) >= 2 ? 2 : 1;
  throw new PabloError(`Cannot tell the version of "opencode": ${complaintOf(result)}`, {
    hint: "Check the installation with: pablo doctor",
  });
}

/** The arguments that print a session as JSON. */
export function exportArguments(generation: Generation, sessionId: string): string[] {
  return generation === 1 ? ["export", sessionId] : ["session", "export", ...OWN_SERVER[2], sessionId];
}
