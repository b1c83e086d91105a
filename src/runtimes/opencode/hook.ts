import { join } from "node:path";
import { type Environment, expandHome } from "../../platform/paths.ts";
import { shellQuote } from "../../platform/shell_quote.ts";
import type { ToolCall } from "../../policy/tool_call.ts";
import type { Hook, HookQuestion } from "../runtime.ts";
import {
  callOf,
  type Fields,
  fieldsOf,
  fileTool,
  patchTool,
  searchTool,
  textField,
  type ToolTable,
} from "../shared/tool_input.ts";

/** The tools of both generations. */
export const TOOLS: ToolTable = {
  bash: shellTool,
  shell: shellTool,
  read: fileTool("read", "filePath", "path"),
  grep: searchTool("grep", "include"),
  glob: searchTool("glob", "pattern"),
  edit: fileTool("edit", "filePath", "path"),
  write: fileTool("edit", "filePath", "path"),
  apply_patch: patchTool,
  patch: patchTool,
  webfetch: (input) => ({ action: "webfetch", url: textField(input, "url") }),
  skill: (input) => ({ action: "skill", name: textField(input, "name" in input ? "name" : "id") }),
  websearch: (input) => ({ action: "websearch", name: textField(input, "query") }),
  task: (input) => ({ action: "subagent", name: textField(input, "subagent_type") }),
  subagent: (input) => ({ action: "subagent", name: textField(input, "agent") }),
};

/** The other side is `guard_plugin.js`. */
export const hook: Hook = {
  parse(payload, env): HookQuestion {
    const fields = fieldsOf(payload);
    const call = callOf(TOOLS, textField(fields, "tool"), fieldsOf(fields.input), env);
    const data = env.XDG_DATA_HOME || (env.HOME && join(env.HOME, ".local/share"));
    return {
      cwd: textField(fields, "cwd"),
      call: call?.action === "other" ? asMcpCall(call.tool) ?? call : call,
      savedOutput: data ? [join(data, "opencode/shell"), join(data, "opencode/tool-output")] : [],
    };
  },
  answer: (verdict) => verdict,
};

/** OpenCode joins a server's name and its tool's with `_`, which either may hold too. */
function asMcpCall(tool: string): ToolCall | null {
  const [name, ...otherReadings] = [...tool.matchAll(/_/g)].map(({ index }) =>
    `${tool.slice(0, index)}/${tool.slice(index + 1)}`
  );
  return name ? { action: "mcp", name, ...otherReadings.length > 0 && { otherReadings } } : null;
}

/** A command that names its own folder is judged as if it had changed to it. */
function shellTool(input: Fields, env: Environment): ToolCall {
  const command = textField(input, "command");
  if (!input.workdir) return { action: "shell", command };
  const folder = expandHome(textField(input, "workdir"), env);
  const operand = folder.startsWith("/") ? folder : `./${folder}`;
  return { action: "shell", command: `cd ${shellQuote(operand)} && {\n${command}\n}` };
}
