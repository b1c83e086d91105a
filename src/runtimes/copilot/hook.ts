import { join } from "node:path";
import { parseJson } from "../../platform/files.ts";
import type { ToolCall } from "../../policy/tool_call.ts";
import type { Hook, HookQuestion } from "../runtime.ts";
import { callOf, fieldsOf, fileTool, patchTool, searchTool, textField, type ToolTable } from "../shared/tool_input.ts";
import { FOLLOW_UP_TOOLS } from "./tools.ts";

/** They touch nothing outside the session. Autopilot cannot end without `task_complete`. */
const CONVERSATION_TOOLS = ["ask_user", "task_complete", "update_todo"];

const TOOLS: ToolTable = {
  bash: (input) => ({ action: "shell", command: textField(input, "command") }),
  ...Object.fromEntries([...FOLLOW_UP_TOOLS, ...CONVERSATION_TOOLS].map((tool) => [tool, () => null])),
  view: fileTool("read", "path"),
  grep: searchTool("grep", "glob"),
  rg: searchTool("grep", "glob"),
  glob: searchTool("glob", "pattern"),
  create: fileTool("edit", "path"),
  edit: fileTool("edit", "path"),
  apply_patch: patchTool,
  web_fetch: (input) => ({ action: "webfetch", url: textField(input, "url") }),
  skill: (input) => ({ action: "skill", name: textField(input, "skill") }),
  web_search: (input) => ({ action: "websearch", name: textField(input, "query") }),
  task: (input) => ({ action: "subagent", name: textField(input, "agent_type") }),
};

/**
 * Only an MCP tool has a hyphen in its name, which is `server-tool`. Hyphens are more usual in a server's name, so the
 * last one is taken to part the two.
 */
function mcpCall(tool: string): ToolCall | null {
  return tool.includes("-") ? { action: "mcp", name: tool.replace(/-(?=[^-]*$)/, "/") } : null;
}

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
    const tool = textField(fields, "toolName");
    return {
      cwd: textField(fields, "cwd"),
      call: mcpCall(tool) ?? callOf(TOOLS, tool, fieldsOf(input), env),
      savedOutput: env.PABLO_RUN_DIR ? [temporaryFolder(env.PABLO_RUN_DIR)] : [],
    };
  },
  answer: (verdict, { canAsk }) => ({
    permissionDecision: verdict.allowed ? "allow" : verdict.asks && canAsk ? "ask" : "deny",
    permissionDecisionReason: verdict.reason,
  }),
};
