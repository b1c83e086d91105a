import type { BackendInfo } from "../backend.ts";
import { orcaProgram } from "./program.ts";

export const ORCA: BackendInfo = {
  label: "Orca",
  program: orcaProgram,
  probe: (env) => ({
    name: "orca",
    argv: [orcaProgram(env), "status", "--json"],
    installHint: "Install the Orca app and its command, or do without: pablo system:install --backend headless",
    // The command exits with 0 while the app is closed, which is no fault.
    judge: ({ code, stdout }) => {
      if (code !== 0) return null;
      const closed = /"reachable"\s*:\s*false/.test(stdout);
      return { ok: true, message: closed ? "installed; agents run headless while it is closed" : "ready", hint: null };
    },
  }),
  variables: ["ORCA_CLI_COMMAND"],
  repositories: {
    file: "orca-repos.json",
    list: ["repo", "list", "--json"],
    add: (path) => ["repo", "add", "--path", path, "--json"],
  },
  runs: () => true,
  loadTerminals: async () => (await import("./terminals.ts")).TERMINALS,
  countSessions: async (host, worktrees) => (await import("./count_sessions.ts")).countSessions(host, worktrees),
  findSetUpProblem: async (host, use) => (await import("./hidden_worktrees.ts")).findHiddenWorktrees(host, use),
};
