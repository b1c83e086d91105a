// Codex has no tool list: an agent has every tool that the project's hook does not refuse. So this runs the hook.
import { dirname, join } from "node:path";

/** The payload as Codex writes it, in its order of keys. Without `agent` it is a call of the main session. */
export function payloadOf(cwd, agent, tool, input) {
  const subagent = agent ? { agent_id: "2", agent_type: agent } : {};
  const call = { hook_event_name: "PreToolUse", tool_name: tool, tool_input: input, tool_use_id: "3" };
  return { session_id: "1", ...subagent, cwd, ...call };
}

/** Writes a layout's files for these agents, and returns the command of the hook. */
export function install(layout, top, agents) {
  for (const { path, content } of agents.flatMap((agent) => layout.agent(agent).files)) {
    Deno.mkdirSync(dirname(join(top, path)), { recursive: true });
    Deno.writeTextFileSync(join(top, path), content);
  }
  return layout.support(agents, []).sharedLists[0].entries[0].hooks[0].command;
}

/** Why Codex refuses the call, or null if it runs it. PABLO's hook prints no answer, so only the exit counts. */
export async function refusalOf(box, command, payload, { cwd = payload.cwd, shell = "/bin/sh" } = {}) {
  const { code, stderr } = await box.run([shell, "-c", command], { cwd, stdin: JSON.stringify(payload) });
  return code === 2 && stderr.trim() ? stderr.trim() : null;
}
