import type { ToolProbe } from "../../platform/tool_probe.ts";

/** The tool takes its workspace and key from the repository it runs in. */
export function linearProbe(repoPath: string): ToolProbe {
  return {
    name: "linear",
    argv: ["linear", "auth", "whoami"],
    cwd: repoPath,
    installHint: "Run: npm install -g @schpet/linear-cli",
    loginCommand: "linear auth login",
  };
}
