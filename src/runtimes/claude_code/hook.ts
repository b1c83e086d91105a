import { dirname, join } from "node:path";
import type { Hook, HookQuestion } from "../runtime.ts";
import { callOf, fieldsOf, fileTool, searchTool, textField, type ToolTable } from "../shared/tool_input.ts";
import { mcpResource } from "./tools.ts";

/** Copilot also runs the hook of a Claude Code agent, with these tool names but its own fields, such as `path`. */
const TOOLS: ToolTable = {
  Bash: (input) => ({ action: "shell", command: textField(input, "command") }),
  Read: fileTool("read", "file_path", "path"),
  Grep: searchTool("grep", "glob"),
  Glob: searchTool("glob", "pattern"),
  Edit: fileTool("edit", "file_path", "path"),
  Write: fileTool("edit", "file_path", "path"),
  NotebookEdit: fileTool("edit", "notebook_path"),
  WebFetch: (input) => ({ action: "webfetch", url: textField(input, "url") }),
  Skill: (input) => ({ action: "skill", name: textField(input, "skill") }),
  WebSearch: (input) => ({ action: "websearch", name: textField(input, "query") }),
  Agent: (input) =>
    "agent_type" in input
      ? { action: "other", tool: "task" }
      : { action: "subagent", name: String(input.subagent_type ?? "general-purpose") },
  Monitor: (input) => ({ action: "shell", command: textField(input, "command") }),
};

export const hook: Hook = {
  parse(payload, env): HookQuestion {
    const fields = fieldsOf(payload);
    const { transcript_path: transcript, session_id: session } = fields;
    const hasSession = typeof transcript === "string" && typeof session === "string";
    const tool = textField(fields, "tool_name");
    return {
      cwd: textField(fields, "cwd"),
      call: tool.startsWith("mcp__")
        ? { action: "mcp", name: mcpResource(tool) }
        : callOf(TOOLS, tool, fieldsOf(fields.tool_input), env),
      savedOutput: hasSession ? [join(dirname(transcript), session, "tool-results")] : [],
    };
  },
  answer(verdict, { canAsk }): unknown {
    // With no decision the call goes to Claude Code's own rules and prompt, as it would with no guard.
    const isLeftOpen = !verdict.allowed && verdict.asks && canAsk;
    const decision = {
      permissionDecision: verdict.allowed ? "allow" : "deny",
      permissionDecisionReason: verdict.reason,
    };
    return { hookSpecificOutput: { hookEventName: "PreToolUse", ...isLeftOpen ? {} : decision } };
  },
};
