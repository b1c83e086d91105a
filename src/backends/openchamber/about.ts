import type { BackendInfo } from "../backend.ts";

const PROGRAM = "openchamber";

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
};
