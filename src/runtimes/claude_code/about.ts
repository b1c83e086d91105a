import type { RuntimeInfo } from "../runtime.ts";
import type { TargetInfo } from "../target.ts";

export const CLAUDE_CODE: RuntimeInfo & TargetInfo = {
  label: "Claude Code",
  program: "claude",
  minimumVersion: "2.1.295",
  defaultModel: "sonnet",
  offeredModels: ["sonnet", "opus", "haiku"],
  modelProblem: (model) =>
    model.includes("/") && !model.startsWith("arn:")
      ? 'Claude Code takes an alias such as "sonnet" or a full model id, not "provider/model"'
      : null,
  folder: "claude",
  serviceVariables: ["CLAUDE_CONFIG_DIR"],
  loadInstallation: async () => (await import("./installation.ts")).INSTALLATION,
  folderVariable: "PABLO_CLAUDE_DIR",
  ownResumeCommand: (handle) => /^[0-9a-f-]{36}$/.test(handle) ? `claude --resume ${handle}` : null,
  loadEmitter: async () => (await import("./emitter.ts")).emitter,
  loadLayout: async () => (await import("./layout.ts")).layout,
  loadImporter: async () => (await import("./importer.ts")).importer,
  loadTrust: async () => (await import("./trust.ts")).missingTrust,
  loadDriver: async () => (await import("./driver.ts")).driver,
  loadHook: async () => (await import("./hook.ts")).hook,
};
