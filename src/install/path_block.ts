import { Buffer } from "node:buffer";
import { basename, join } from "node:path";
import { writeFileAtomically } from "../platform/atomic_file.ts";
import { messageOf } from "../platform/errors.ts";
import { pathExists, realPath, unlessAbsent } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import {
  type ChangeOutcome,
  type InstallChange,
  type MarkedPath,
  placeMarkedFile,
  rememberIfNew,
  removeMarkedFile,
} from "./changes.ts";
import { binFolder, fishFolder, inHome, type Platform } from "./locations.ts";
import { FISH_FUNCTION, SHELL_FUNCTION } from "./shell_function.ts";

const START = "# >>> pablo >>>";
const END = "# <<< pablo <<<";
const FUNCTION_FILE = ".local/share/pablo/function.sh";
const BLOCK = `${START}
case ":$PATH:" in *":$HOME/.local/bin:"*) ;; *) export PATH="$HOME/.local/bin:$PATH" ;; esac
if [ -n "\${BASH_VERSION-}\${ZSH_VERSION-}" ] && [ -r "$HOME/${FUNCTION_FILE}" ]; then . "$HOME/${FUNCTION_FILE}"; fi
${END}
`;
/** A start that has lost its end matches nothing, so that the user's lines after it are never taken for the block. */
const WHOLE_BLOCK = new RegExp(`(^|\\n)${START}\\r?\\n(?:(?!${START})[^])*?${END}(?:\\r?\\n|$)`);

const FISH_SCRIPT = `# Written by pablo system:install. marker: pablo-path
contains -- "$HOME/.local/bin" $PATH; or set -gx PATH "$HOME/.local/bin" $PATH

${FISH_FUNCTION}`;

/** Login shells read only the first of these that exists. */
const BASH_PROFILES = [".bash_profile", ".bash_login", ".profile"] as const;

export function shellName(host: Host): string {
  return basename(host.env.SHELL ?? "");
}

/** Has new shells find the installed executable, and define the function that task:switch needs. */
export function addToPath(host: Host, platform: Platform): ChangeOutcome {
  const folders = (host.env.PATH ?? "").split(":").filter((folder) => folder.startsWith("/"));
  const isOnPath = folders.some((folder) => isSameFolder(folder, binFolder(host)));
  const byHand = isOnPath ? [] : [`Add ${binFolder(host)} to your PATH.`];
  const changes: InstallChange[] = [];
  try {
    const sourcesFile = ["bash", "zsh"].includes(shellName(host));
    if (sourcesFile) changes.push(placeMarkedFile(host, { ...functionFile(host), content: SHELL_FUNCTION }));
    const change = editStartupFile(host, platform);
    if (!change) return { changes, notes: byHand };
    const gain = isOnPath ? "use pablo task:switch" : "have pablo on your PATH";
    const notes = isOnPath && change.kind === "unchanged" ? [] : [`Open a new terminal to ${gain}.`];
    return { changes: [change, ...changes], notes };
  } catch (error) {
    // A managed dotfile may be read-only, which is no reason to stop installing.
    const sourcing = changes.map(({ path }) => `For task:switch, have your shell source ${path}.`);
    return { changes, notes: [[`${messageOf(error)}.`, ...byHand, ...sourcing].join(" ")] };
  }
}

export function removeFromPath(host: Host): InstallChange[] {
  const bashFiles = [".bashrc", ...BASH_PROFILES].map((name) => inHome(host, name));
  const changes = [zshFile(host), ...bashFiles].flatMap((path): InstallChange[] => {
    const text = readBytes(path);
    if (!WHOLE_BLOCK.test(text)) return [];
    writeBytes(path, withoutBlock(text));
    return [{ path, kind: "updated" }];
  });
  return [...changes, ...[fishFile(host), functionFile(host)].flatMap(removeMarkedFile)];
}

function isSameFolder(a: string, b: string): boolean {
  try {
    return realPath(a) === realPath(b);
  } catch {
    // A folder on PATH that cannot be read.
    return false;
  }
}

function editStartupFile(host: Host, platform: Platform): InstallChange | null {
  switch (shellName(host)) {
    case "fish":
      return placeMarkedFile(host, { ...fishFile(host), content: FISH_SCRIPT });
    case "zsh":
      return appendBlock(host, zshFile(host));
    case "bash": {
      // Terminals on macOS open login shells.
      const profile = BASH_PROFILES.find((name) => pathExists(inHome(host, name))) ?? BASH_PROFILES[0];
      return appendBlock(host, inHome(host, platform === "darwin" ? profile : ".bashrc"));
    }
    default:
      return null;
  }
}

function appendBlock(host: Host, path: string): InstallChange {
  const text = readBytes(path);
  if (WHOLE_BLOCK.test(text)) {
    const current = text.replace(WHOLE_BLOCK, (_, newline: string) => newline + BLOCK);
    if (current !== text) writeBytes(path, current);
    return { path, kind: current === text ? "unchanged" : "updated" };
  }
  const kind = pathExists(path) ? "updated" : "created";
  rememberIfNew(host, path);
  writeBytes(path, text ? `${text}\n${BLOCK}` : BLOCK);
  return { path, kind };
}

/** The block takes the newline before it along, unless that would join two of the user's lines. */
function withoutBlock(text: string): string {
  return text.replace(WHOLE_BLOCK, (block: string, newline: string, offset: number) => {
    const joinsLines = offset + block.length < text.length && text[offset - 1] !== "\n";
    return joinsLines ? newline : "";
  });
}

function zshFile(host: Host): string {
  return join(host.env.ZDOTDIR || inHome(host), ".zshrc");
}

function functionFile(host: Host): MarkedPath {
  return { path: inHome(host, FUNCTION_FILE), marker: "pablo-function" };
}

function fishFile(host: Host): MarkedPath {
  return { path: join(fishFolder(host), "conf.d/pablo.fish"), marker: "pablo-path" };
}

/** One character per byte, so that a file in any encoding is written back as it was. */
function readBytes(path: string): string {
  return Buffer.from(unlessAbsent(() => Deno.readFileSync(path)) ?? []).toString("latin1");
}

function writeBytes(path: string, text: string): void {
  writeFileAtomically(path, Buffer.from(text, "latin1"));
}
