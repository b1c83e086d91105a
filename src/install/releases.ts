import installer from "../../scripts/install.sh" with { type: "text" };
import { MINUTE_MS, SECOND_MS } from "../platform/clock.ts";
import { PabloError, summaryOf } from "../platform/errors.ts";
import type { Host } from "../platform/host.ts";
import { sha256 } from "../platform/sha256.ts";

const TAG = /^v\d+\.\d+\.\d+(-[0-9A-Za-z-]+(\.[0-9A-Za-z-]+)*)?$/;
const NOTHING_CHANGED = "Nothing was changed. Try again later.";

const ASSETS: Record<string, string> = {
  "linux x86_64": "pablo-linux-x86_64",
  "linux aarch64": "pablo-linux-aarch64",
  "darwin aarch64": "pablo-macos-arm64",
  "darwin x86_64": "pablo-macos-x86_64",
};

/** Where releases are: `<address>/latest` and `<address>/download/<tag>/<file>`. */
export function releasesAddress(host: Host): string {
  const address = host.env.PABLO_RELEASES_URL || /^ *RELEASES_URL='(.*)'$/m.exec(installer)?.[1];
  if (address) return address.replace(/\/+$/, "");
  throw new PabloError("Cannot look for releases: this build has no release address", {
    hint: "Build again with install.sh --from-source <git url> or deno task install, or set PABLO_RELEASES_URL.",
  });
}

/** The tag for what a user typed, with or without its `v`; null when it is none. */
export function toTag(text: string): string | null {
  const tag = `v${text.trim().replace(/^v/i, "")}`;
  return TAG.test(tag) ? tag : null;
}

/** GitHub redirects `latest` to the release's page. A plain file server may hold the tag in a file of that name. */
export async function latestRelease(address: string): Promise<string> {
  const { url, bytes } = await download(`${address}/latest`, 30 * SECOND_MS);
  const tag = toTag(url.slice(url.lastIndexOf("/") + 1)) ?? toTag(new TextDecoder().decode(bytes));
  if (tag) return tag;
  throw new PabloError(`Cannot find the latest release at "${address}": the answer names none`);
}

/** This machine's executable of that release, once its checksum is right. */
export async function downloadRelease(address: string, tag: string): Promise<Uint8Array> {
  const system = `${Deno.build.os} ${Deno.build.arch}`;
  const asset = ASSETS[system];
  if (!asset) throw new PabloError(`Cannot update on "${system}": there are no releases for it`);
  const sums = await download(`${address}/download/${tag}/sha256sums.txt`, 30 * SECOND_MS);
  const listed = new RegExp(`^([0-9a-f]{64}) +\\*?${asset}$`, "m").exec(new TextDecoder().decode(sums.bytes))?.[1];
  if (!listed) {
    throw new PabloError(`Cannot verify "${asset}": sha256sums.txt does not list it`, { hint: NOTHING_CHANGED });
  }
  const { bytes } = await download(`${address}/download/${tag}/${asset}`, 20 * MINUTE_MS);
  if (sha256(bytes) === listed) return bytes;
  throw new PabloError(`Cannot verify "${asset}": its checksum is wrong`, { hint: NOTHING_CHANGED });
}

async function download(url: string, limitMs: number): Promise<{ url: string; bytes: Uint8Array }> {
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(limitMs) });
    const bytes = await response.bytes();
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return { url: response.url, bytes };
  } catch (error) {
    const cause = summaryOf(error instanceof Error && error.cause ? error.cause : error);
    throw new PabloError(`Cannot download "${url}": ${cause}`, { hint: "Nothing was changed.", cause: error });
  }
}
