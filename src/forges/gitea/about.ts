import type { ForgeInfo } from "../forge.ts";

export const GITEA: ForgeInfo = {
  label: "Gitea",
  program: "tea",
  oldestVersion: "0.12.0",
  words: { request: "pull request", sign: "#" },
  requestLink: /\/pulls\/\d+$/,
  hasSubgroups: false,
  ownsHost: (_env, name) => name.includes("gitea"),
  // tea takes no link, and outside a checkout it may pick the login of another server.
  openCommand: ({ number, url }) =>
    url ? [Deno.build.os === "darwin" ? "open" : "xdg-open", url] : ["tea", "pulls", String(number)],
  descriptionTemplates: [".gitea/", "", ".github/"].flatMap((folder) =>
    ["pull_request_template.md", "PULL_REQUEST_TEMPLATE.md"].map((name) => folder + name)
  ),
  // tea's logins are below XDG_CONFIG_HOME, which is passed on anyway.
  locationVariables: [],
  serviceVariables: [],
  unattended: {},
  load: async () => (await import("./forge.ts")).gitea,
};
