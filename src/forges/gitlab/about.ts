import type { ForgeInfo } from "../forge.ts";
import { openLinkCommand } from "../open_link.ts";

export const GITLAB: ForgeInfo = {
  label: "GitLab",
  program: "glab",
  oldestVersion: "1.91.0",
  words: { request: "merge request", sign: "!", ciRun: "pipeline" },
  requestLink: /\/merge_requests\/\d+$/,
  hasSubgroups: true,
  ownsHost: (_env, name) => name.includes("gitlab"),
  chosenRemoteKey: "glab-resolved",
  // glab finds no login for a link with a port, if the login is named without it.
  openCommand: ({ number, url }) => url ? openLinkCommand(url) : ["glab", "mr", "view", String(number), "--web"],
  descriptionTemplates: ["Default.md", "default.md"].map((name) => `.gitlab/merge_request_templates/${name}`),
  locationVariables: ["GLAB_CONFIG_DIR"],
  serviceVariables: ["GITLAB_HOST"],
  unattended: { GLAB_CHECK_UPDATE: "false" },
  load: async () => (await import("./forge.ts")).gitlab,
};
