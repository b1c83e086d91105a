import type { Config } from "../../config/config.ts";
import { loadConfig } from "../../config/load_config.ts";
import { messageOf } from "../../platform/errors.ts";
import type { Host } from "../../platform/host.ts";
import type { InstallChange } from "../changes.ts";
import { isOurLink } from "../links.ts";
import type { Platform } from "../locations.ts";
import { type Harness, listHarnesses } from "./harnesses.ts";
import { addServer, removeServers } from "./mcp_wiring.ts";
import { linkSkill, unlinkSkill } from "./skill_wiring.ts";

/** Connects the harness in its default way only: by the skill or by the MCP server. */
export async function connect(host: Host, harness: Harness, { dryRun = false } = {}): Promise<InstallChange[]> {
  const config = await loadConfig(host);
  return [
    await (harness.access === "cli"
      ? linkSkill(host, config, harness, dryRun)
      : addServer(host, config, harness, dryRun)),
  ];
}

/** Undoes `connect`. What is not PABLO's stays. */
export function disconnect(host: Host, harness: Harness, { dryRun = false } = {}): InstallChange[] {
  return harness.access === "cli" ? unlinkSkill(host, harness, dryRun) : removeServers(host, harness, dryRun);
}

/** For uninstalling, which another program's broken file does not stop. */
export async function disconnectAll(host: Host, platform: Platform): Promise<InstallChange[]> {
  return (await listHarnesses(host, platform)).flatMap((harness) => {
    try {
      return disconnect(host, harness);
    } catch (error) {
      host.warn(`${harness.label} may still list PABLO. ${messageOf(error)}`);
      return [];
    }
  });
}

/** For installing and updating: brings the skill up to date wherever it is linked. Returns only what changed. */
export async function refreshSkills(host: Host, config: Config, platform: Platform): Promise<InstallChange[]> {
  const changes: InstallChange[] = [];
  for (const harness of await listHarnesses(host, platform)) {
    if (harness.access !== "cli" || !isOurLink(host, harness.skill)) continue;
    changes.push(await linkSkill(host, config, harness, false));
  }
  return changes.filter(({ kind }) => kind !== "unchanged");
}
