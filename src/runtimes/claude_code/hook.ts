import { dirname, join } from "node:path";
import type { Hook, HookQuestion } from "../runtime.ts";
import { callOf, fieldsOf, fileTool, searchTool, textField, type ToolTable } from "../shared/tool_input.ts";

const TOOLS: ToolTable = {
  Bash: (input) => ({ action: "shell", command: textField(input, "command") }),
  Read: fileTool("read", "file_path"),
  Grep: searchTool("grep", "glob"),
  Glob: searchTool("glob", "pattern"),
  Edit: fileTool("edit", "file_path"),
  Write: fileTool("edit", "file_path"),
  NotebookEdit: fileTool("edit", "notebook_path"),
  WebFetch: (input) => ({ action: "webfetch", url: textField(input, "url") }),
  Skill: (input) => ({ action: "skill", name: textField(input, "skill") }),
};

export const hook: Hook = {
  parse(payload, env): HookQuestion {
    const fields = fieldsOf(payload);
    const { transcript_path: transcript, session_id: session } = fields;
    const hasSession = typeof transcript === "string" && typeof session === "string";
    return {
      cwd: textField(fields, "cwd"),
      call: callOf(TOOLS, textField(fields, "tool_name"), fieldsOf(fields.tool_input), env),
      savedOutput: hasSession ? [join(dirname(transcript), session, "tool-results")] : [],
    };
  },
  answer: ({ allowed, reason }) => ({
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      permissionDecision: allowed ? "allow" : "deny",
      permissionDecisionReason: reason,
    },
  }),
};
