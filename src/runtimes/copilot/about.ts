import type { RuntimeInfo } from "../runtime.ts";
import type { TargetInfo } from "../target.ts";

const OFFERED_MODELS = ["claude-sonnet-5.5", "claude-opus-5.5", "gpt-5.3-codex", "claude-haiku-5.5"] as const;

/** Copilot passes any id on to the provider, so a slip would otherwise show only as a failed run. */
function modelProblem(model: string): string | null {
  const bare = model.slice(model.lastIndexOf("/") + 1);
  const dotted = OFFERED_MODELS.find((offered) => offered.startsWith(`claude-${bare}-`)) ??
    bare.replace(/^(claude-[a-z]+-\d+)-(\d{1,2})(-\d{8})?$/, "$1.$2");
  return dotted === model ? null : `Copilot takes its own dotted ids; did you mean "${dotted}"?`;
}

export const COPILOT: RuntimeInfo & TargetInfo = {
  label: "Copilot CLI",
  program: "copilot",
  minimumVersion: "1.0.70",
  agentHookVersion: "1.0.97",
  defaultModel: OFFERED_MODELS[0],
  offeredModels: OFFERED_MODELS,
  modelProblem,
  folder: "copilot",
  serviceVariables: ["COPILOT_HOME"],
  loadInstallation: async () => (await import("./installation.ts")).INSTALLATION,
  ownResumeCommand: (handle) =>
    /^copilot:[0-9a-f-]{36}$/.test(handle) ? `copilot --resume=${handle.slice("copilot:".length)}` : null,
  loadEmitter: async () => (await import("./emitter.ts")).emitter,
  loadLayout: async () => (await import("./layout.ts")).layout,
  loadImporter: async () => (await import("./importer.ts")).importer,
  loadTrust: async () => (await import("./trust.ts")).missingTrust,
  loadDriver: async () => (await import("./driver.ts")).driver,
  loadHook: async () => (await import("./hook.ts")).hook,
};
