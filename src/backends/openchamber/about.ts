import type { BackendInfo } from "../backend.ts";
import { NEEDS_MODEL, PROGRAM } from "./program.ts";

export const OPENCHAMBER: BackendInfo = {
  label: "OpenChamber",
  program: () => PROGRAM,
  probe: (env) => ({
    name: PROGRAM,
    // Unlike --version, this fails until the server can be used.
    argv: [PROGRAM, "session", "list", "--dir", env.HOME ?? "/", "--limit", "1", "--json"],
    installHint: "Run: npm install -g @openchamber/web",
  }),
  variables: [],
  // Its sessions live in an OpenCode server of its own.
  runs: (runtime) => runtime === "opencode",
  loadServer: async () => (await import("./server.ts")).SERVER,
  countSessions: async (host, worktrees) => (await import("./count_sessions.ts")).countSessions(host, worktrees),
  findSetUpProblem: (_host, { models }) =>
    Promise.resolve(
      models.includes(null)
        ? { stopsRuns: true, message: `${NEEDS_MODEL}; agents run headless`, hint: "Set default_model." }
        : null,
    ),
};
