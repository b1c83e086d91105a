import type { TargetInfo } from "../target.ts";

export const CODEX: TargetInfo = {
  label: "Codex CLI",
  loadLayout: async () => (await import("./layout.ts")).layout,
};
