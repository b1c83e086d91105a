import type { ForgeInfo } from "../forge.ts";
import { openLinkCommand } from "../open_link.ts";

export const GITEA: ForgeInfo = {
  label: "Gitea",
  program: "tea",
  oldestVersion: "0.12.0",
  words: { request: "pull request", sign: "#", ciRun: "workflow run" },
  requestLink: /\/pulls\/\d+$/,
  hasSubgroups: false,
  ownsHost: (_env, name) => name.includes("gitea"),
  // tea takes no link, and outside a checkout it may pick the login of another server.
  openCommand: ({ number, url }) => url ? openLinkCommand(url) : ["tea", "pulls", String(number)],
  descriptionTemplates: [".gitea/", "", ".github/"].flatMap((folder) =>
    ["pull_request_template.md", "PULL_REQUEST_TEMPLATE.md"].map((name) => folder + name)
  ),
  // tea's logins are below XDG_CONFIG_HOME, which is passed on anyway.
  locationVariables: [],
  serviceVariables: [],
  unattended: {},
  load: async () => (await import("./forge.ts")).gitea,
};
