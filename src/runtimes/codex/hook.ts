import type { Hook, HookQuestion } from "../runtime.ts";
import { callOf, fieldsOf, fileTool, patchTool, textField, type ToolTable } from "../shared/tool_input.ts";

const spawnTool: ToolTable[string] = (input) => ({
  action: "subagent",
  name: (input.agent_type ? textField(input, "agent_type").trim() : "") || "default",
});

/** A repository's hook settles the other tools by itself, MCP tools included. In a launch they are refused. */
const TOOLS: ToolTable = {
  Bash: (input) => ({ action: "shell", command: textField(input, "command") }),
  apply_patch: patchTool,
  view_image: fileTool("read", "path"),
  update_plan: () => null,
  clocksleep: () => null,
  spawn_agent: spawnTool,
  collaborationspawn_agent: spawnTool,
};

/** A pre-tool hook can neither approve a call nor raise a prompt. It can only leave the call to Codex's approvals. */
export const NO_OBJECTION = { hookSpecificOutput: { hookEventName: "PreToolUse" } };

export const hook: Hook = {
  parse(payload, env): HookQuestion {
    const fields = fieldsOf(payload);
    const call = callOf(TOOLS, textField(fields, "tool_name"), fieldsOf(fields.tool_input), env);
    return { cwd: textField(fields, "cwd"), call, savedOutput: [] };
  },
  // Codex would run such a call unasked. The rules that say `ask` are compiled to `allow`, so only a doubt asks here.
  answer: (verdict) =>
    verdict.allowed ? NO_OBJECTION : {
      hookSpecificOutput: {
        hookEventName: "PreToolUse",
        permissionDecision: "deny",
        permissionDecisionReason: verdict.asks ? `${verdict.reason} Codex cannot ask for it.` : verdict.reason,
      },
    },
};
