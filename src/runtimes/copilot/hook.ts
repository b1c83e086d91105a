import { join } from "node:path";
import { parseJson } from "../../platform/files.ts";
import type { Hook, HookQuestion } from "../runtime.ts";
import { callOf, fieldsOf, fileTool, patchTool, searchTool, textField, type ToolTable } from "../shared/tool_input.ts";

const TOOLS: ToolTable = {
  bash: (input) => ({ action: "shell", command: textField(input, "command") }),
  read_bash: () => null,
  stop_bash: () => null,
  list_bash: () => null,
  view: fileTool("read", "path"),
  grep: searchTool("grep", "glob"),
  rg: searchTool("grep", "glob"),
  glob: searchTool("glob", "pattern"),
  create: fileTool("edit", "path"),
  edit: fileTool("edit", "path"),
  apply_patch: patchTool,
  web_fetch: (input) => ({ action: "webfetch", url: textField(input, "url") }),
  skill: (input) => ({ action: "skill", name: textField(input, "skill") }),
};

/** Copilot saves long output in TMPDIR. A run has one of its own, so that the system's need not be readable. */
export function temporaryFolder(runDir: string): string {
  return join(runDir, "tmp");
}

export const hook: Hook = {
  parse(payload, env): HookQuestion {
    const fields = fieldsOf(payload);
    const { toolArgs } = fields;
    // Text is JSON from an older release, or the free-form input of apply_patch.
    const input = typeof toolArgs === "string" ? parseJson(toolArgs) ?? { text: toolArgs } : toolArgs ?? {};
    return {
      cwd: textField(fields, "cwd"),
      call: callOf(TOOLS, textField(fields, "toolName"), fieldsOf(input), env),
      savedOutput: env.PABLO_RUN_DIR ? [temporaryFolder(env.PABLO_RUN_DIR)] : [],
    };
  },
  answer: ({ allowed, reason }) => ({
    permissionDecision: allowed ? "allow" : "deny",
    permissionDecisionReason: reason,
  }),
};
