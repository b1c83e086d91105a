import { compareVersions } from "compare-versions";
import { join } from "node:path";
import { PabloError, UsageError } from "../platform/errors.ts";
import { pathExists, removePath, unlessAbsent } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { runAttached } from "../platform/program.ts";
import { VERSION } from "../platform/version.ts";
import { pauseDispatch } from "./dispatch_pause.ts";
import { isPlaceOurs, releaseOf, writeExecutable } from "./executable.ts";
import { binFolder, installedExecutable, previousExecutable } from "./locations.ts";
import { downloadRelease, latestRelease, releasesAddress, toTag } from "./releases.ts";
import { removeServices, schedulerOf } from "./services/services.ts";

export interface UpdateCheck {
  current: string;
  /** Null when a release was named and the latest could not be found. */
  latest: string | null;
  requested: string | null;
  update_available: boolean;
}

export interface SwitchOptions {
  /** Whether the new executable's `system:install` runs. */
  install: boolean;
}

export async function checkForUpdate(host: Host, release: string | undefined): Promise<UpdateCheck> {
  const requested = release === undefined ? null : toTag(release);
  if (release !== undefined && !requested) {
    throw new UsageError(`Cannot update to "${release}": a release is named like v1.2.0`);
  }
  const address = releasesAddress(host);
  const current = await releaseOf(host, installedExecutable(host)) ?? VERSION;
  if (requested) {
    const latest = await latestRelease(address).catch(() => null);
    return { current, latest, requested, update_available: requested !== current };
  }
  const latest = await latestRelease(address);
  return { current, latest, requested, update_available: compareVersions(latest, current) > 0 };
}

export async function updateTo(host: Host, tag: string, options: SwitchOptions): Promise<void> {
  await requireInstallation(host);
  const previous = previousExecutable(host);
  if (!await isPlaceOurs(host, previous)) {
    throw new PabloError(`Cannot keep this release as "${previous}": what is there does not answer as PABLO`, {
      hint: "Move it away and try again. Nothing was changed.",
    });
  }
  const bytes = await downloadRelease(releasesAddress(host), tag);
  const trial = join(binFolder(host), `.pablo.${crypto.randomUUID()}.tmp`);
  writeExecutable(trial, bytes);
  const answer = await releaseOf(host, trial);
  removePath(trial);
  if (answer !== tag) {
    const cause = answer ? `the download says it is ${answer}` : "the download does not run on this machine";
    throw new PabloError(`Cannot update to "${tag}": ${cause}`, { hint: "Nothing was changed." });
  }
  await switchTo(host, { tag, bytes }, options);
}

/** Swaps the installed executable with the previous one, and returns the release that is now in use. */
export async function rollBack(host: Host, options: SwitchOptions): Promise<string> {
  const previous = previousExecutable(host);
  const tag = await releaseOf(host, previous);
  if (!tag) {
    const cause = pathExists(previous) ? `"${previous}" does not run` : "no earlier release was kept";
    throw new PabloError(`Cannot roll back: ${cause}`, { hint: "Name a release instead: pablo update <release>" });
  }
  await requireInstallation(host);
  await switchTo(host, { tag, bytes: Deno.readFileSync(previous) }, options);
  return tag;
}

async function requireInstallation(host: Host): Promise<void> {
  if (await releaseOf(host, installedExecutable(host))) return;
  throw new PabloError(`Cannot update "${installedExecutable(host)}": PABLO is not installed there`, {
    hint: "Run: pablo system:install",
  });
}

/** At every moment the installed name holds a whole executable, so that the hooks of live runs keep their guard. */
async function switchTo(host: Host, next: { tag: string; bytes: Uint8Array }, options: SwitchOptions): Promise<void> {
  using _paused = await pauseDispatch(host);
  const [installed, previous] = [installedExecutable(host), previousExecutable(host)];
  const before = { installed: Deno.readFileSync(installed), previous: unlessAbsent(() => Deno.readFileSync(previous)) };
  const install = async (): Promise<boolean> => await runAttached(host, [installed, "system:install"]) === 0;

  // Installing brings it back, unless that release has no such service and so would never remove it.
  if (options.install) await removeServices(host, schedulerOf(Deno.build.os), ["watch"]);
  writeExecutable(previous, before.installed);
  writeExecutable(installed, next.bytes);
  if (!options.install || await install()) return;

  writeExecutable(installed, before.installed);
  if (before.previous) writeExecutable(previous, before.previous);
  else removePath(previous);
  throw new PabloError(`Cannot switch to "${next.tag}": its installation failed, so the release before is back`, {
    hint: await install() ? "See the errors above." : "Installing that one failed too. Run: pablo doctor",
  });
}
