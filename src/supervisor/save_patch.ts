import { writeFileAtomically } from "../platform/atomic_file.ts";
import { summaryOf } from "../platform/errors.ts";
import type { Host } from "../platform/host.ts";
import type { Run } from "../runs/run.ts";
import { patchErrorFile, patchFile } from "../runs/run_patch.ts";
import { runFolder } from "../runs/run_store.ts";
import { takePatch } from "../sandbox/patch.ts";
import { lockSandbox } from "../sandbox/run_in_sandbox.ts";
import { loadSpec } from "../sandbox/spec.ts";

/** Saves what an analyst changed in its sandbox. Failing to is recorded, but does not cost the run its plan. */
export async function savePatch(host: Host, { run_id: runId }: Run, show: (line: string) => void): Promise<void> {
  try {
    const spec = loadSpec(runFolder(host, runId));
    if (spec?.mode !== "analyst") return;
    using _turn = await lockSandbox(host, spec);
    const patch = await takePatch(host, spec);
    if (!patch) return;
    writeFileAtomically(patchFile(host, runId), patch);
    show("Its changes in the sandbox are saved as a patch.");
  } catch (error) {
    writeFileAtomically(patchErrorFile(host, runId), summaryOf(error));
    show(`Its changes in the sandbox could not be saved: ${summaryOf(error)}`);
  }
}
