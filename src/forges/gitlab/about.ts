import type { ForgeInfo } from "../forge.ts";

export const GITLAB: ForgeInfo = {
  label: "GitLab",
  program: "glab",
  oldestVersion: "1.91.0",
  words: { request: "merge request", sign: "!" },
  requestLink: /\/merge_requests\/\d+$/,
  hasSubgroups: true,
  ownsHost: (_env, name) => name.includes("gitlab"),
  chosenRemoteKey: "glab-resolved",
  openCommand({ number, url }) {
    const project = url?.replace(/\/-\/merge_requests\/.*/, "");
    return ["glab", "mr", "view", String(number), ...project ? ["--repo", project] : [], "--web"];
  },
  descriptionTemplates: ["Default.md", "default.md"].map((name) => `.gitlab/merge_request_templates/${name}`),
  locationVariables: ["GLAB_CONFIG_DIR"],
  serviceVariables: ["GITLAB_HOST"],
  unattended: { GLAB_CHECK_UPDATE: "false" },
  load: async () => (await import("./forge.ts")).gitlab,
};
