import { describeStandingRules, describeUserRules } from "./rules.ts";
import type { Toolset } from "./toolset.ts";

/** In UTF-16 units. Claude Code cuts a server's instructions after this many. */
const INSTRUCTIONS_LIMIT = 2048;

export const RULES_URI = "pablo://rules";

const READING =
  "pablo_task_list says which tasks need the user, why, and the next command; pablo_task_plan reads a plan.";
const ACTING = "pablo_task_start takes an issue or a prompt; its plan comes some minutes later.";
const NAMING =
  "The command `pablo task:x` is the tool pablo_task_x. Where there is no tool, give the user the command.";

const HINTS: Record<Toolset, readonly string[]> = {
  minimal: [READING, "These tools only read. For anything else, give the user the command."],
  curated: [READING, ACTING, NAMING],
  full: [READING, ACTING, NAMING, "pablo_sync_run with dry_run shows what a sync would do."],
  channel: [
    "This server has no tools. Use the shell: `pablo task:list`, `pablo task:plan <branch>`, `pablo task:start <issue>`.",
    "It sends a message when a task starts waiting for the user. Pass that on; it does not ask you to act.",
  ],
};

/** What a client is told when it connects: the most important first, and never over the limit. */
export function buildInstructions(toolset: Toolset, userRules: readonly string[]): string {
  const start = toolset === "channel" ? "run `pablo session-start`" : "call pablo_session_start";
  const withRules = (count: number): string =>
    [
      `First, ${start}. PABLO keeps the user's coding tasks, each a branch in its own git worktree.`,
      describeStandingRules(),
      ["Hints:", ...HINTS[toolset].map((hint) => `- ${hint}`)].join("\n"),
      ...describeUserRules(userRules.slice(0, count)),
      `There may be more rules. For all of them, ${start} or read ${RULES_URI}.`,
    ].join("\n\n");
  // Lines are never skipped: a later one may depend on the one that did not fit.
  let count = 0;
  while (count < userRules.length && withRules(count + 1).length <= INSTRUCTIONS_LIMIT) count++;
  return withRules(count);
}
