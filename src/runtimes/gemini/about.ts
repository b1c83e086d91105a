import type { TargetInfo } from "../target.ts";

export const GEMINI: TargetInfo = {
  label: "Gemini CLI",
  loadLayout: async () => (await import("./layout.ts")).layout,
  loadTrust: async () => (await import("./trust.ts")).missingTrust,
};
