import type { BackendInfo } from "../backend.ts";
import { PROGRAM } from "./program.ts";

export const OPENCHAMBER: BackendInfo = {
  label: "OpenChamber",
  program: () => PROGRAM,
  probe: () => ({
    name: PROGRAM,
    argv: [PROGRAM, "--version"],
    installHint: "Run: npm install -g @openchamber/web",
  }),
  variables: [],
  // Its sessions live in an OpenCode server of its own.
  runs: (runtime) => runtime === "opencode",
  loadServer: async () => (await import("./server.ts")).SERVER,
  countSessions: async (host, worktrees) => (await import("./count_sessions.ts")).countSessions(host, worktrees),
};
