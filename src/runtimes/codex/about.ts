import type { TargetInfo } from "../target.ts";

export const CODEX: TargetInfo = {
  label: "Codex CLI",
  loadLayout: async () => (await import("./layout.ts")).layout,
  loadHook: async () => (await import("./hook.ts")).hook,
  loadTrust: async () => (await import("./trust.ts")).missingTrust,
};
