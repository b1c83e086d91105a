import type { RepositoryAgent } from "../../domain/repository_set.ts";
import { shellQuote } from "../../platform/shell_quote.ts";
import { GUARD_TIMEOUT_SECONDS, repositoryGuardCommand } from "../shared/guard_contract.ts";
import { patternedActions } from "../shared/repository_files.ts";
import { SHARED_ENTRY_MARK } from "../target.ts";
import { TOOLS } from "./tools.ts";

/** Each entry costs every tool call a shell, and a command too long to start would refuse everyone's calls. */
const AGENTS_PER_ENTRY = 50;

/** For the agent's own file. It runs from any folder, once the repository is trusted. */
export function agentHook(agent: RepositoryAgent): unknown {
  return hookEntry(guardOf(agent));
}

/** For `.claude/settings.json`. They run without trust, but only from the top, and see the calls of every session. */
export function settingsHooks(agents: readonly RepositoryAgent[]): unknown[] {
  const cases = agents.map((agent) => {
    const field = `"agent_type":${JSON.stringify(String(agent.own.name ?? agent.name))}`;
    return `*${shellQuote(field)}*) printf '%s' "$call" | { ${guardOf(agent)}; };;`;
  });
  const entries: unknown[] = [];
  while (cases.length > 0) {
    // The tool's input is cut off: Copilot runs these hooks too, and its task tool takes an `agent_type`.
    const choice = `case \${call%%'"tool_input"'*} in ${cases.splice(0, AGENTS_PER_ENTRY).join(" ")} esac`;
    entries.push(hookEntry(`call=$(cat); ${choice} # ${SHARED_ENTRY_MARK}`));
  }
  return entries;
}

function guardOf({ name, rules }: RepositoryAgent): string {
  const patterned = patternedActions(rules ?? []);
  // A search shows what files hold, so it would get around a pattern on reading.
  const plain = (["read", "grep", "glob"] as const)
    .filter((action) => !patterned.includes(action) && !(action === "grep" && patterned.includes("read")));
  return repositoryGuardCommand({
    target: "claude-code",
    agent: name,
    toolKey: "tool_name",
    unguardedTools: plain.flatMap((action) => TOOLS[action]),
    startFolderVariable: "CLAUDE_PROJECT_DIR",
  });
}

function hookEntry(command: string): unknown {
  return { matcher: "*", hooks: [{ type: "command", command, timeout: GUARD_TIMEOUT_SECONDS, onFailure: "block" }] };
}
