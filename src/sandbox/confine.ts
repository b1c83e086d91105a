import { join } from "node:path";
import { PabloError } from "../platform/errors.ts";
import { isInside, unlessAbsent } from "../platform/files.ts";
import { createHost, type Host } from "../platform/host.ts";
import { findProgram } from "../platform/program.ts";
import { runBounded, type ScriptLimits, type ScriptResult } from "./bounded_run.ts";
import { bubblewrapOptions } from "./bubblewrap.ts";
import { type Mount, pathInside } from "./mounts.ts";
import { seatbeltOptions } from "./seatbelt.ts";
import type { SandboxSpec } from "./spec.ts";

/** As `env` and `timeout` exit when they could not start their command. */
const EXIT_NOT_RUN = 125;

export class SandboxStartError extends PabloError {
  constructor(readonly reason: string) {
    super(`The sandbox did not start, so nothing was run: ${reason}`, {
      hint: "Check it with: pablo doctor",
      exitCode: EXIT_NOT_RUN,
    });
  }
}

export interface Confinement extends Partial<ScriptLimits> {
  script: string;
  mounts: readonly Mount[];
  /** As it is called outside. */
  cwd?: string;
  /** Added to the sandbox's own variables. */
  env?: Record<string, string>;
}

/** The one place that starts a sandbox. The caller holds the lock, as two commands on one layer break each other. */
export async function confine(host: Host, spec: SandboxSpec, confinement: Confinement): Promise<ScriptResult> {
  const { script, mounts, cwd = spec.worktree, env, ...limits } = confinement;
  if (!findProgram(host, spec.program)) throw new SandboxStartError(`"${spec.program}" is missing`);
  const workFolders = mounts.flatMap((mount) => mount.access === "overlay" ? join(mount.layer, "work") : []);
  for (const folder of [...workFolders, ...mounts.flatMap(writtenFolder)]) {
    if (isInside(folder, spec.folder)) Deno.mkdirSync(folder, { recursive: true });
  }
  const isMac = spec.kind === "seatbelt";
  const scratch = isMac ? { HOME: join(spec.folder, "cache"), TMPDIR: join(spec.folder, "tmp") } : {};
  // Bubblewrap's own process is visible inside, with its environment, so it gets no more than the command does.
  const bare = createHost({ ...host, env: { ...spec.env, ...scratch, ...env } });
  const options = isMac ? seatbeltOptions(mounts) : bubblewrapOptions(spec, mounts, cwd);
  const result = await runBounded(
    bare,
    { wrapper: [spec.program, ...options, "--"], script, cwd: isMac ? pathInside(spec, cwd) : "/" },
    { timeoutSeconds: spec.timeoutSeconds, ...limits },
  );
  // The kernel leaves this folder with no permissions, which would stop the user's own `rm -r`.
  for (const folder of workFolders) unlessAbsent(() => Deno.chmodSync(join(folder, "work"), 0o700));
  if ("notStarted" in result) throw new SandboxStartError(result.notStarted);
  return result;
}

function writtenFolder(mount: Mount): string[] {
  if (mount.access === "overlay") return [join(mount.layer, "upper")];
  return mount.access === "write" ? [mount.source] : [];
}
