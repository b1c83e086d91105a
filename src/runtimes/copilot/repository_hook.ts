import { BUILT_IN_ACTIONS, type RuleAction } from "../../policy/rule.ts";
import { GUARD_MISSING, repositoryGuardCommand } from "../shared/guard_contract.ts";
import { frontmatterHooks } from "./definition.ts";
import { hook } from "./hook.ts";
import { TOOLS } from "./tools.ts";

const READING: RuleAction[] = ["read", "grep", "glob", "skill"];

/** The tool list alone settles MCP tools, whose names are the only ones with a hyphen. */
const ALL_BUT_MCP = "^[^-]*$";

function calledTools(isWanted: (action: RuleAction) => boolean): string[] {
  // GPT models call the search by another name.
  return BUILT_IN_ACTIONS.filter(isWanted).flatMap((action) =>
    action === "grep" ? ["grep", "rg"] : TOOLS[action].tools
  );
}

/**
 * A hook's approval outranks the user's own deny rules. So it is passed on only for the tools whose rules have
 * patterns; for the others the guard can only refuse.
 */
export function repositoryHooks(agent: string, patterned: readonly RuleAction[]): { preToolUse: unknown[] } {
  const guard = repositoryGuardCommand({
    target: "copilot",
    agent,
    toolKey: "toolName",
    unguardedTools: [
      ...calledTools((action) => READING.includes(action) && !patterned.includes(action)),
      "task_complete",
    ],
    answerWhenMissing: hook.answer({ allowed: false, reason: GUARD_MISSING }, { canAsk: false }),
  });
  const decided = calledTools((action) => patterned.includes(action)).map((tool) => `*'"toolName":"${tool}"'*`);
  const command = [
    `guard() { ${guard}; }`,
    "input=$(cat)",
    `answer=$(printf '%s' "$input" | guard) || exit 2`,
    `case $answer$input in *'"permissionDecision":"deny"'*|${decided.join("|")}) printf '%s\\n' "$answer";; esac`,
  ];
  return frontmatterHooks(command.join("; "), ALL_BUT_MCP);
}
