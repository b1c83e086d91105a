import type { RuntimeInfo } from "../runtime.ts";
import type { TargetInfo } from "../target.ts";

/** Before a thread's id, in the handle of a run. */
export const HANDLE_PREFIX = "codex:";

const OFFERED_MODELS = ["gpt-6.2-sol", "gpt-6.3-astra", "gpt-5.5"] as const;

export const CODEX: RuntimeInfo & TargetInfo = {
  label: "Codex CLI",
  program: "codex",
  minimumVersion: "0.177.3",
  defaultModel: null,
  offeredModels: OFFERED_MODELS,
  // The user's own provider may take any id, so only what is plainly meant for another program is turned down.
  modelProblem: (model) =>
    /^(sonnet|opus|haiku)$|\s/i.test(model) ? `Codex takes its provider's ids, such as "${OFFERED_MODELS[0]}"` : null,
  folder: "codex",
  serviceVariables: ["CODEX_HOME"],
  ownResumeCommand: (handle) =>
    /^codex:[0-9a-f-]{36}$/.test(handle) ? `codex resume ${handle.slice(HANDLE_PREFIX.length)}` : null,
  loadInstallation: async () => (await import("./installation.ts")).INSTALLATION,
  loadEmitter: async () => (await import("./emitter.ts")).emitter,
  loadDriver: async () => (await import("./driver.ts")).driver,
  loadLayout: async () => (await import("./layout.ts")).layout,
  loadHook: async () => (await import("./hook.ts")).hook,
  loadTrust: async () => (await import("./trust.ts")).missingTrust,
};
