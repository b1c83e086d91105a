import { join } from "node:path";
import { type Environment, homeFolder } from "../../platform/paths.ts";

/** Where Claude Code keeps the trusted folders and the user's MCP servers. */
export function stateFile(env: Environment): string {
  return join(env.CLAUDE_CONFIG_DIR || homeFolder(env), ".claude.json");
}
