import { join, relative, resolve, sep } from "node:path";
import { gitLines } from "../git/git.ts";
import { PabloError, summaryOf } from "../platform/errors.ts";
import { isInside, readText, realPath, targetExists } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { expandHome, homeFolder } from "../platform/paths.ts";
import { findProgram } from "../platform/program.ts";
import { removeTree } from "../platform/remove_tree.ts";
import { closedToOthers, sandboxEnvironment, toolchainsIn } from "./allow_list.ts";
import { confine, SandboxStartError } from "./confine.ts";
import { commandMounts } from "./mounts.ts";
import type { SANDBOX_CHOICES, SandboxKind, SandboxMode, SandboxSpec } from "./spec.ts";

/** A project's `agents.sandbox` and `sandbox.*`. */
export interface SandboxSettings {
  choice: typeof SANDBOX_CHOICES[number];
  paths: readonly string[];
  variables: readonly string[];
  timeout_seconds: number;
}

export interface SandboxRequest {
  mode: SandboxMode;
  worktree: string;
  /** Where its layers go. */
  folder: string;
  unreadable?: string[];
}

export interface NoSandbox {
  /** Completes "No sandbox: …". */
  why: string;
  /** Null where that is as the settings intend. */
  remedy: string | null;
}

const PROBE_SECONDS = 60;
const INSTALL = "Install the package bubblewrap, as with: sudo apt install bubblewrap";

/** Settles a sandbox and proves that it starts, or says why there is none. With `on`, having none is an error. */
export async function openSandbox(
  host: Host,
  settings: SandboxSettings,
  request: SandboxRequest,
): Promise<SandboxSpec | NoSandbox> {
  const found = await findSandbox(host, settings, request);
  return "why" in found ? unlessRequired(settings, found) : found;
}

export function unlessRequired({ choice }: SandboxSettings, none: NoSandbox): NoSandbox {
  if (choice !== "on") return none;
  throw new PabloError(`agents.sandbox is on, but ${none.why}. ${none.remedy}`);
}

/** As {@link openSandbox}, but having none is never an error. */
export async function findSandbox(
  host: Host,
  settings: SandboxSettings,
  request: SandboxRequest,
): Promise<SandboxSpec | NoSandbox> {
  const isMac = Deno.build.os === "darwin";
  if (settings.choice === "off") return { why: "agents.sandbox is off", remedy: null };
  if (isMac && settings.choice === "auto") {
    return { why: "its macOS form is untested, so it runs only with agents.sandbox: on", remedy: null };
  }
  const program = isMac ? "/usr/bin/sandbox-exec" : findProgram(host, "bwrap");
  if (!program) return { why: "bubblewrap (bwrap) is not on PATH", remedy: INSTALL };
  const described = { ...await describe(host, settings, request), program };
  const tooWide = described.readOnly.find((path) => isInside(realPath(described.home), realPath(path)));
  if (tooWide) {
    return {
      why: `"${tooWide}" would show your whole home folder`,
      remedy: "In sandbox.paths, name only the folders that the tests need.",
    };
  }
  // Overlays need bubblewrap 0.11, and fail on some file systems and where a mount lies below the worktree.
  const kinds: SandboxKind[] = isMac ? ["seatbelt"] : ["overlay", "copy"];
  let complaint = "";
  for (const kind of kinds) {
    const spec = { ...described, kind };
    complaint = await probe(host, spec);
    if (!complaint) return spec;
  }
  return { why: `${program} failed: ${summaryOf(complaint)}`, remedy: remedyFor(complaint) };
}

async function describe(
  host: Host,
  settings: SandboxSettings,
  { mode, folder, unreadable = [], ...request }: SandboxRequest,
): Promise<Omit<SandboxSpec, "kind" | "program">> {
  const [home, worktree] = [resolve(homeFolder(host.env)), realPath(request.worktree)];
  const questions = ["rev-parse", "--git-common-dir", "--git-dir", "--git-path", "hooks"];
  const [common = "", own = "", hooks = ""] = (await gitLines(host, worktree, questions))
    .map((path) => realPath(resolve(worktree, path)));
  const added = settings.paths.map((path) => resolve(worktree, expandHome(path, host.env)));
  const borrowedObjects = (readText(join(common, "objects/info/alternates")) ?? "").split("\n").filter(Boolean)
    .map((path) => resolve(common, "objects", path));
  const hasOwnHooks = hooks !== worktree && isInside(hooks, worktree);
  const frozen = new Set([".git", ...hasOwnHooks ? relative(worktree, hooks).split(sep, 1) : []]);
  return {
    mode,
    folder: realPath(folder),
    home,
    worktree,
    git: { common, own },
    toolchains: toolchainsIn(home).filter((path) => !added.some((wider) => isInside(path, wider))),
    readOnly: [...added, ...borrowedObjects].filter((path) => !isInside(path, worktree) && targetExists(path)),
    frozen: [...frozen].map((name) => join(worktree, name)),
    rootOnly: Deno.uid() === 0 ? closedToOthers("/etc") : [],
    unreadable,
    revealed: added.filter((path) => isInside(path, worktree)),
    env: sandboxEnvironment(host.env, settings.variables),
    timeoutSeconds: settings.timeout_seconds,
  };
}

/** Runs a command with the real options, on layers of its own. Returns what went wrong, if anything. */
async function probe(host: Host, real: SandboxSpec): Promise<string> {
  const spec = { ...real, folder: `${real.folder}-probe` };
  try {
    const mounts = commandMounts(spec, []);
    const { code, output, cutShort } = await confine(host, spec, {
      script: ":",
      mounts,
      timeoutSeconds: PROBE_SECONDS,
    });
    return code === 0 ? "" : cutShort ?? `exit code ${code} ${output}`;
  } catch (error) {
    if (error instanceof SandboxStartError) return error.reason;
    throw error;
  } finally {
    removeTree(spec.folder);
  }
}

function remedyFor(complaint: string): string {
  if (readText("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")?.trim() === "1") {
    return "AppArmor restricts user namespaces here. As root, add an AppArmor profile that grants `userns,` to bwrap.";
  }
  return /namespace|uid map|RTM_NEWADDR|not permitted/i.test(complaint)
    ? "Allow unprivileged user namespaces on this machine, or in this container."
    : "Check that the program works and that sandbox.paths is right, or set agents.sandbox to off.";
}
