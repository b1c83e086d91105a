import { dirname } from "node:path";
import { generateAgents } from "../../compiler/generate.ts";
import { type Config, sectionsInUse } from "../../config/config.ts";
import { PabloError } from "../../platform/errors.ts";
import type { Host } from "../../platform/host.ts";
import type { InstallChange } from "../changes.ts";
import { readInstallRecord, updateInstallRecord } from "../install_record.ts";
import { isOurLink, linkState, placeLink } from "../links.ts";
import { RUNTIME_HARNESS_NAMES } from "./harness_name.ts";
import { type ShellHarness, SKILL_NAME } from "./harnesses.ts";

/** Generates the skill if need be, and links it into the harness's folder. */
export async function linkSkill(
  host: Host,
  config: Config,
  harness: ShellHarness,
  dryRun: boolean,
): Promise<InstallChange> {
  const { skill: path } = harness;
  const generate = async (check: boolean): Promise<{ target: string; isCurrent: boolean }> => {
    // Every runtime's skill is the same, and the configured runtime's is refreshed at each launch.
    const candidates = [harness.runtime, config.setting("agent_runtime"), ...RUNTIME_HARNESS_NAMES];
    const runtimes = candidates.flatMap((name) => name && RUNTIME_HARNESS_NAMES.includes(name) ? [name] : []);
    const options = { runtimes: runtimes.slice(0, 1), ...sectionsInUse(config), check };
    const file = (await generateAgents(host, options)).files.find((f) => f.path.endsWith(`/${SKILL_NAME}/SKILL.md`));
    if (!file) throw new PabloError(`Cannot connect ${harness.label}: the templates have no skill "${SKILL_NAME}"`);
    return { target: dirname(file.path), isCurrent: file.status === "unchanged" };
  };
  const { target, isCurrent } = await generate(true);
  const state = linkState(host, { path, target });
  if (state === "foreign") {
    throw new PabloError(`Cannot connect ${harness.label}: "${path}" is not PABLO's`, {
      hint: "Move it away and try again. Nothing was changed.",
    });
  }
  if (!dryRun) {
    if (!isCurrent) await generate(false);
    placeLink(host, { path, target });
    setDeclined(host, path, false);
  }
  return { path, kind: state === "missing" ? "created" : state === "right" && isCurrent ? "unchanged" : "updated" };
}

export function unlinkSkill(host: Host, { skill: path, runtime }: ShellHarness, dryRun: boolean): InstallChange[] {
  if (!isOurLink(host, path)) return [];
  if (!dryRun) {
    // Installing links the skill of the configured runtime, and would bring it back.
    if (runtime) setDeclined(host, path, true);
    Deno.removeSync(path);
  }
  return [{ path, kind: "removed" }];
}

function setDeclined(host: Host, path: string, isDeclined: boolean): void {
  const others = readInstallRecord(host).declined.filter((declined) => declined !== path);
  updateInstallRecord(host, { declined: isDeclined ? [...others, path] : others });
}
