import type { Rule } from "../../policy/rule.ts";
import { liveRules, offersOrAsks } from "../shared/native_rules.ts";
import type { Compiled } from "../target.ts";
import { hasFreeShell, isOpen, limitsOf, lostReadings, readingCommands } from "./permissions.ts";

/** How far Codex holds an agent to its rules, and on what conditions. */
export function reportOn(rules: readonly Rule[]): Omit<Compiled, "files"> {
  const isFree = hasFreeShell(rules);
  const commands = isFree ? [] : readingCommands(rules);
  const lost = isFree ? [] : lostReadings(rules);
  const narrowings = [
    commands.length > 0 &&
    `Codex reads files only through its shell, so the guard passes ${commands.join(", ")}. ` +
      "Without pablo on PATH the agent cannot read.",
    lost.length > 0 && `It gets no command for ${lost.join(" or ")}, whose path patterns Codex cannot be held to.`,
    !isFree && offersOrAsks(rules, "shell") && "A command that the guard would ask about is refused.",
    offersOrAsks(rules, "webfetch") && "Codex has no tool that fetches a page.",
  ].filter((note) => note !== false);
  const asks = (["shell", "edit"] as const).some((action) =>
    liveRules(rules, action).some(({ effect }) => effect === "ask")
  );
  const conditions = [
    "The limits hold once the folder is trusted and its hook is reviewed in Codex. " +
    "Until the hook is, Codex runs the agent without them, and it can write.",
    commands.length === 0 && limitsOf(rules).some(({ handling }) => handling === "guard") &&
    "Without pablo on PATH, the tools whose rules have patterns are refused.",
    isFree && !isOpen(rules, "edit") && "Its shell is open, so it can write files with commands.",
    asks && 'A hook cannot make Codex ask: under "ask", what its sandbox permits runs without a prompt.',
    offersOrAsks(rules, "subagent") && "A sub-agent that it starts is not held to these limits.",
    !isOpen(rules, "websearch") && "Web search cannot be taken from one agent: the session's web_search decides.",
  ].filter((note) => note !== false);
  return {
    enforcement: narrowings.length > 0 ? "narrowed" : "enforced once trusted",
    notes: [...narrowings, ...conditions],
  };
}
