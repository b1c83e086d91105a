import { join } from "node:path";
import { parseDocument } from "yaml";
import { readText } from "../../platform/files.ts";
import { type Environment, homeFolder } from "../../platform/paths.ts";
import type { ForgeInfo } from "../forge.ts";
import { DEFAULT_HOST } from "./links.ts";

export const GITHUB: ForgeInfo = {
  label: "GitHub",
  program: "gh",
  oldestVersion: "2.23.0",
  words: { request: "pull request", sign: "#", ciRun: "workflow run" },
  requestLink: /\/pull\/\d+$/,
  hasSubgroups: false,
  ownsHost: (env, name) => name.includes("github") || isGitHubHost(env, name),
  chosenRemoteKey: "gh-resolved",
  openCommand: ({ number, url }) => ["gh", "pr", "view", url ?? String(number), "--web"],
  descriptionTemplates: [".github", ".", "docs"].flatMap((folder) =>
    ["pull_request_template.md", "PULL_REQUEST_TEMPLATE.md"].map((name) => join(folder, name))
  ),
  locationVariables: ["GH_CONFIG_DIR"],
  serviceVariables: ["GH_HOST"],
  unattended: { GH_PROMPT_DISABLED: "1" },
  load: async () => (await import("./forge.ts")).github,
};

/** Whether this is github.com or a host that gh is set up for. */
export function isGitHubHost(env: Environment, name: string): boolean {
  if (name === DEFAULT_HOST || name === env.GH_HOST?.toLowerCase()) return true;
  const folder = env.GH_CONFIG_DIR || join(env.XDG_CONFIG_HOME || join(homeFolder(env), ".config"), "gh");
  const hosts = readText(join(folder, "hosts.yml"));
  return hosts !== null && parseDocument(hosts).has(name);
}
