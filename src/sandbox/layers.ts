import { join, relative } from "node:path";
import { PabloError, summaryOf } from "../platform/errors.ts";
import { isInside, pathExists, removePath } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { runInGroup } from "../platform/process_group.ts";
import { complaintOf } from "../platform/program.ts";
import { removeTree } from "../platform/remove_tree.ts";
import { copyOfFolder, maskOf, pathInside, viewedFolders } from "./mounts.ts";
import type { SandboxSpec } from "./spec.ts";

/** Makes the copies that stand in for overlays, unless they are there. */
export async function ensureCopies(host: Host, spec: SandboxSpec, masked: readonly string[]): Promise<void> {
  for (const folder of viewedFolders(spec).filter((viewed) => !pathExists(copyOfFolder(spec, viewed)))) {
    // A copy that is cut short must not be taken for a whole one.
    const partial = join(spec.folder, "partial");
    removeTree(partial);
    const flags = spec.kind === "seatbelt" ? ["-cRp"] : ["-a", "--reflink=auto"];
    const result = await runInGroup(host, ["/bin/cp", ...flags, folder, partial]);
    if (result.code !== 0) {
      throw new PabloError(`Cannot copy "${folder}" for the sandbox: ${summaryOf(complaintOf(result))}`);
    }
    for (const path of masked.filter((one) => isInside(one, folder))) {
      const copy = join(partial, relative(folder, path));
      removePath(copy);
      Deno.copyFileSync(maskOf(spec, path), copy);
    }
    if (spec.kind === "seatbelt" && folder === spec.worktree && !isInside(spec.git.own, folder)) {
      Deno.writeTextFileSync(join(partial, ".git"), `gitdir: ${pathInside(spec, spec.git.own)}\n`);
    }
    Deno.renameSync(partial, copyOfFolder(spec, folder));
  }
}
