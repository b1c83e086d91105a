import { join } from "node:path";
import { pathExists } from "../../src/platform/files.ts";
import { inCheckout, runStep, say } from "../checkout.ts";

const PLATFORM = `${Deno.build.os}-${Deno.build.arch === "aarch64" ? "arm64" : "x64"}`;
const RUST_TARGET = Deno.build.target.replace("-gnu", "-musl");
export const TOOLS_FOLDER = inCheckout(".cache/tools");

type Source =
  | { npm: string; version: string; file: string }
  | { conda: string }
  | { system: string }
  | { commit: string };

/** The real programs that tests drive. The agent runtimes are pinned, since conformance holds per version. */
const TOOLS = {
  claude: { npm: `@anthropic-ai/claude-code-${PLATFORM}`, version: "2.1.358", file: "claude" },
  codex: { npm: "@openai/codex", version: `0.177.3-${PLATFORM}`, file: `vendor/${RUST_TARGET}/bin/codex` },
  copilot: { npm: `@github/copilot-${PLATFORM}`, version: "1.0.102", file: "copilot" },
  // A script for Node 20 or later.
  gemini: { npm: "@google/gemini-cli", version: "0.72.0", file: "bundle/gemini.js" },
  opencode1: { npm: `opencode-${PLATFORM}`, version: "1.19.5", file: "bin/opencode" },
  opencode2: { npm: `@opencode/cli-${PLATFORM}`, version: "2.2.5", file: "bin/opencode" },
  actionlint: { conda: "actionlint" },
  gitea: { conda: "gitea" },
  glab: { conda: "glab" },
  tea: { conda: "tea" },
  bwrap: { system: "bubblewrap" },
  chromium: { system: "chromium" },
  curl: { system: "curl" },
  fish: { system: "fish" },
  gawk: { system: "gawk" },
  gh: { system: "gh" },
  "git-lfs": { system: "git-lfs" },
  ip: { system: "iproute2" },
  jq: { system: "jq" },
  node: { system: "nodejs" },
  python3: { system: "python3" },
  rg: { system: "ripgrep" },
  script: { system: "bsdutils" },
  shellcheck: { system: "shellcheck" },
  "systemd-analyze": { system: "systemd" },
  tmux: { system: "tmux" },
  zsh: { system: "zsh" },
  "first-release": { commit: "95e87bc71dd87057ad72c5b80555b0e688279c4e" },
} as const satisfies Record<string, Source>;

export type ToolName = keyof typeof TOOLS;

const TOOL_NAMES = Object.keys(TOOLS) as ToolName[];

/** The tool's absolute path, or null when this machine lacks it. */
export function findTool(name: ToolName): string | null {
  const source: Source = TOOLS[name];
  if ("npm" in source) {
    const path = join(npmPrefix(name, source.version), "node_modules", source.npm, source.file);
    return pathExists(path) ? path : null;
  }
  return onPath(name, [join(TOOLS_FOLDER, name, "bin")]);
}

/** Installs what is missing, as far as this machine allows, and returns the names that remain missing. */
export async function installTools(): Promise<ToolName[]> {
  // A shallow clone or a source archive cannot build an earlier release, which is no fault of the machine.
  const hasHistory = await runStep("git", ["cat-file", "-e", TOOLS["first-release"].commit]).then(
    () => true,
    () => false,
  );
  const wanted = TOOL_NAMES.filter((name) => hasHistory || !("commit" in TOOLS[name]));
  const missing = (): ToolName[] => wanted.filter((name) => !findTool(name));
  const systemPackages: string[] = [];
  for (const name of missing()) {
    const source: Source = TOOLS[name];
    if ("system" in source) systemPackages.push(source.system);
    else if ("npm" in source) await attempt(name, () => installFromNpm(name, source));
    else if ("commit" in source) await attempt(name, () => buildFromHistory(name, source.commit));
    else await attempt(name, () => installFromConda(name, source.conda));
  }
  if (systemPackages.length > 0) await attempt(systemPackages.join(", "), () => installFromSystem(systemPackages));
  return missing();
}

async function attempt(what: string, install: () => Promise<void>): Promise<void> {
  say(`Installing ${what}`);
  await install().catch((error: Error) => say(`Could not install ${what}: ${error.message}`));
}

export function npmPrefix(name: string, version: string): string {
  return join(TOOLS_FOLDER, `${name}-${version}`);
}

export async function installFromNpm(name: string, source: { npm: string; version: string }): Promise<void> {
  const prefix = npmPrefix(name, source.version);
  await Deno.mkdir(prefix, { recursive: true });
  await runStep("npm", ["install", "--ignore-scripts", "--prefix", prefix, `${source.npm}@${source.version}`]);
}

export async function installFromConda(name: string, packageName: string): Promise<void> {
  if (!onPath("micromamba")) throw new Error("put it, or micromamba, on PATH");
  await runStep("micromamba", ["create", "-y", "-p", join(TOOLS_FOLDER, name), "-c", "conda-forge", packageName]);
}

async function buildFromHistory(name: string, commit: string): Promise<void> {
  const source = await Deno.makeTempDir({ prefix: "pablo-release-" });
  try {
    await runStep("git", ["archive", "--output", join(source, "source.tar"), commit]);
    await runStep("tar", ["-xf", "source.tar"], { cwd: source });
    const output = join(TOOLS_FOLDER, name, "bin", name);
    await runStep(Deno.execPath(), ["task", "build", "--portable", "--output", output], { cwd: source });
  } finally {
    await Deno.remove(source, { recursive: true });
  }
}

async function installFromSystem(packages: string[]): Promise<void> {
  // Only where nobody's own machine is changed behind their back: as root, or in CI.
  const isRoot = Deno.uid() === 0;
  if (!onPath("apt-get") || !(isRoot || Deno.env.get("CI") === "true")) throw new Error("use your package manager");
  const aptGet = (...args: string[]): Promise<string> => {
    const command = ["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", ...args];
    return isRoot ? runStep("env", command) : runStep("sudo", ["-n", "env", ...command]);
  };
  await aptGet("update");
  await aptGet("install", "-y", "--no-install-recommends", ...packages);
}

function onPath(program: string, firstFolders: string[] = []): string | null {
  const folders = [...firstFolders, ...(Deno.env.get("PATH") ?? "").split(":"), "/usr/sbin", "/sbin"];
  return folders.filter(Boolean).map((folder) => join(folder, program)).find(pathExists) ?? null;
}
