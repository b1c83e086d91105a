import type { RuntimeInfo } from "../runtime.ts";
import type { TargetInfo } from "../target.ts";

export const OPENCODE: RuntimeInfo & TargetInfo = {
  label: "OpenCode",
  program: "opencode",
  minimumVersion: "1.18.29",
  defaultModel: null,
  offeredModels: ["glm-5.3-flash", "glm-5.3", "deepseek-v4.1-flash", "deepseek-v4-pro"].map((id) =>
    `opencode-go/${id}`
  ),
  modelProblem: (model) =>
    /^[^/\s]+\/\S+$/.test(model) ? null : 'OpenCode takes "provider/model", such as "opencode-go/glm-5.3"',
  folder: "opencode",
  serviceVariables: ["XDG_CONFIG_HOME", "XDG_DATA_HOME"],
  loadInstallation: async () => (await import("./installation.ts")).INSTALLATION,
  ownResumeCommand: (handle) => /^ses_\w+$/.test(handle) ? `opencode -s ${handle}` : null,
  loadEmitter: async () => (await import("./emitter.ts")).emitter,
  loadLayout: async () => (await import("./layout.ts")).layout,
  loadImporter: async () => (await import("./importer.ts")).importer,
  loadDriver: async () => (await import("./driver.ts")).driver,
  loadHook: async () => (await import("./hook.ts")).hook,
};
