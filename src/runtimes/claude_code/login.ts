import { join } from "node:path";
import * as z from "zod";
import { writeJsonAtomically } from "../../platform/atomic_file.ts";
import { MINUTE_MS } from "../../platform/clock.ts";
import { parseJson, readJson, removePath, unlessAbsent } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { runInGroup } from "../../platform/process_group.ts";
import { findProgram } from "../../platform/program.ts";
import { sha256 } from "../../platform/sha256.ts";
import { INSTALLATION } from "./installation.ts";
import { stateFile } from "./state_file.ts";

const Login = z.object({ loggedIn: z.literal(true), authMethod: z.string() });
const Remembered = z.object({ fingerprint: z.string(), method: z.string() });
const Account = z.object({ oauthAccount: z.unknown().optional(), primaryApiKey: z.unknown().optional() });

/**
 * How Claude Code is logged in, such as `claude.ai`; null if it is not. Asking it is a start of its own, so a login is
 * remembered for the rest of the day, while nothing that it depends on changes.
 */
export async function loginMethod(host: Host, signal: AbortSignal): Promise<string | null> {
  const fingerprint = loginFingerprint(host);
  const remembered = Remembered.safeParse(readJson(memoryFile(host))).data;
  if (remembered?.fingerprint === fingerprint) return remembered.method;
  const { stdout } = await runInGroup(host, ["claude", "auth", "status"], { cwd: "/", timeoutMs: MINUTE_MS, signal });
  const method = Login.safeParse(parseJson(stdout)).data?.authMethod ?? null;
  if (method !== null) writeJsonAtomically(memoryFile(host), { fingerprint, method });
  return method;
}

/** For when a session fails: the login may have ended where no file shows it, as in the macOS keychain. */
export function forgetLogin(host: Host): void {
  removePath(memoryFile(host));
}

function loginFingerprint(host: Host): string {
  const folder = INSTALLATION.configFolder(host);
  const files = [findProgram(host, "claude"), join(folder, ".credentials.json"), join(folder, "settings.json")];
  return sha256(JSON.stringify([
    host.now().toDateString(),
    files.map((file) => [file, file && unlessAbsent(() => Deno.statSync(file).ctime)]),
    // The rest of this file changes with every session.
    Account.safeParse(readJson(stateFile(host.env))).data ?? {},
    Object.entries(host.env).filter(([name]) => /^(ANTHROPIC|CLAUDE)_/.test(name)).sort(),
  ]));
}

function memoryFile(host: Host): string {
  return join(host.paths.root, "cache", "claude-login.json");
}
