import { planPrune, removal } from "../../backup/prune.ts";
import { loadConfig } from "../../config/load_config.ts";
import { removeBuild, unusedBuilds } from "../../install/unpacked_builds.ts";
import { plural } from "../../platform/wording.ts";
import type { Call } from "../command.ts";

const DONE = { remove: "removed", archive: "archived" };

export async function run(call: Call): Promise<void> {
  const { host, terminal } = call;
  const config = await loadConfig(host);
  const isDryRun = call.flag("dry-run");
  const steps = await planPrune(
    host,
    config,
    call.integer("older-than", { min: 1 }) ?? config.setting("prune.keep_days"),
  );
  steps.push(...(await unusedBuilds(host)).map((path) => ({ ...removal(path), apply: () => removeBuild(path) })));
  for (const { verb, target, bytes, apply } of steps) {
    if (!isDryRun) await apply();
    terminal.print(
      `${isDryRun ? `would ${verb}` : DONE[verb]} ${target}${bytes === null ? "" : ` (${sizeText(bytes)})`}`,
    );
  }
  const removals = steps.filter(({ verb }) => verb === "remove");
  const freed = sizeText(removals.reduce((sum, { bytes }) => sum + (bytes ?? 0), 0));
  const total = `${isDryRun ? "Would remove" : "Removed"} ${plural(removals.length, "item")}, ${freed}`;
  terminal.print(steps.length === 0 ? "Nothing to prune" : total);
}

function sizeText(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 1e6 ? `${(bytes / 1000).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
