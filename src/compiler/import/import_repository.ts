import { join } from "node:path";
import { readTypedText } from "../../platform/decode_text.ts";
import { writeFileAtomically } from "../../platform/atomic_file.ts";
import { PabloError } from "../../platform/errors.ts";
import { pathExists, removePath } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { TARGET_NAMES, type TargetName } from "../../runtimes/registry.ts";
import type { RepositoryFile } from "../../runtimes/target.ts";
import { recordImported } from "../repository/manifest.ts";
import { parseSettings, settingsText } from "../repository/settings.ts";
import { SETTINGS_FILE } from "../repository/top.ts";
import { type ImportPlan, planImport } from "./plan_import.ts";

export interface ImportOptions {
  /** For a new `compile.yaml`. */
  targets?: readonly TargetName[];
  dryRun?: boolean;
}

/** Adds sources for the programs' own files in the repository at `top`. It replaces no file but the manifest. */
export async function importRepository(host: Host, top: string, options: ImportOptions = {}): Promise<ImportPlan> {
  const asked = TARGET_NAMES.filter((name) => options.targets?.includes(name));
  const hasSettings = pathExists(join(top, SETTINGS_FILE));
  const wanted = hasSettings ? parseSettings(readTypedText(join(top, SETTINGS_FILE)) ?? "").targets : asked;
  if (asked.length > 0 && asked.join() !== wanted.join()) {
    host.warn(`${SETTINGS_FILE} exists, so its targets stay ${wanted.join(", ")}. Edit it to change them`);
  }
  const plan = await planImport(host, top, wanted);
  if (plan.sources.length + plan.leftAlone.length + plan.skipped === 0) {
    throw new PabloError("Cannot import: found no agent, command or skill of Claude Code, Copilot or OpenCode", {
      hint: "To start from an example, run pablo compile:init.",
    });
  }
  if (options.dryRun || plan.sources.length === 0) return plan;

  const files: RepositoryFile[] = [
    ...plan.files,
    ...hasSettings ? [] : [{ path: SETTINGS_FILE, content: settingsText(plan.targets) }],
  ];
  const written: string[] = [];
  try {
    for (const { path, content, executable } of files) {
      writeFileAtomically(join(top, path), content, { mode: executable ? 0o755 : undefined });
      written.push(path);
    }
    recordImported(top, plan.originals);
  } catch (error) {
    // Sources whose originals are not recorded would block both a compile and the next import.
    for (const path of written) removePath(join(top, path));
    throw error;
  }
  return plan;
}
