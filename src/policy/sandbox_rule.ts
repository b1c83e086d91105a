import { allowsSomeEdit, decidingRule, type Rule } from "./rule.ts";
import type { ToolCall } from "./tool_call.ts";

const SANDBOX_COMMAND = "pablo sandbox";

/** These would fail in the sandbox, which has no network. */
const NEEDS_NETWORK = /(^|[\s;&|(])(gh|glab|tea|acli|linear|curl|wget|ssh|push|pull|fetch|clone)(\s|$)/;

/** Allows the one command whose input is not judged. It takes no arguments: `pablo "sandbox it"` would ask a model. */
export function withSandboxCommand(rules: readonly Rule[]): Rule[] {
  return [...rules, { action: "shell", resource: SANDBOX_COMMAND, effect: "allow" }];
}

/** What a refusal adds for a call that the agent's sandbox could take. Empty for any other. */
export function sandboxAdvice(rules: readonly Rule[], call: ToolCall): string {
  const rule = decidingRule(rules, "shell", SANDBOX_COMMAND);
  if (rule?.resource !== SANDBOX_COMMAND || rule.effect !== "allow") return "";
  const isWriter = allowsSomeEdit(rules);
  // A writer's edits are real in any case, and its sandbox cannot change the git folder.
  const fits = call.action === "shell"
    ? !NEEDS_NETWORK.test(call.command) && !(isWriter && /\bgit\s/.test(call.command))
    : call.action === "edit" && !isWriter;
  return fits ? ` To run code or try a change, use the sandbox:\n${SANDBOX_COMMAND} <<'EOF'\n<commands>\nEOF` : "";
}
