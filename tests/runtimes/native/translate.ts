import { PabloError } from "../../../src/platform/errors.ts";
import { RUNTIMES } from "../../../src/runtimes/registry.ts";
import { CLAUDE_CODE } from "./claude_code.ts";
import { COPILOT } from "./copilot.ts";
import { matches } from "./native_agent.ts";
import { OPENCODE } from "./opencode.ts";

export const MODELS = { "opencode": OPENCODE, "claude-code": CLAUDE_CODE, "copilot": COPILOT };

export const EMITTERS = Object.fromEntries(
  await Promise.all(Object.entries(RUNTIMES).map(async ([name, info]) => [name, await info.loadEmitter()])),
);

export const SAMPLE_NAMES = { agent: "pablo-a", command: "pablo-c", skill: "pablo-s" };

export function sampleSet({ rules = [], description = "Looks.", prompt = "Look." }) {
  return {
    agents: [{ name: "a", description, prompt, steps: 5, rules }],
    commands: [{ name: "pablo-c", description, prompt, argumentHint: null, context: [], rules }],
    skills: [{ name: "pablo-s", description, prompt }],
  };
}

/** The three ways in which a runtime can be given the rules, or the error with which its emitter refuses them. */
export function translate(runtime, unsourced) {
  const rules = unsourced.map((rule, index) => ({ ...rule, source: `profile.md:${index + 1}` }));
  let files;
  try {
    files = EMITTERS[runtime].emit(sampleSet({ rules }));
  } catch (error) {
    if (error instanceof PabloError) return { refusal: error.message };
    throw error;
  }
  const model = MODELS[runtime];
  return {
    files,
    launched: model.launched(files, SAMPLE_NAMES.agent),
    handPicked: model.handPicked(files, SAMPLE_NAMES.agent),
    command: model.command(files, SAMPLE_NAMES.command),
  };
}

/** What the rules mean: the last match wins, `ask` and no match deny, and `rtk` is only a wrapper. */
function rulesAllow(rules, action, text) {
  const bare = action === "shell" ? text.replace(/^rtk /, "") : text;
  return rules.findLast((rule) => rule.action === action && matches(rule.resource, bare))?.effect === "allow";
}

/** How a translation departs from the rules for one call; nothing if it does not. */
export function faultsOf({ launched, handPicked, command }, rules, action, text) {
  const isAllowed = rulesAllow(rules, action, text);
  return Object.entries({ launched, handPicked, command }).flatMap(([form, native]) => {
    const outcome = native.outcome(action, text);
    const isStopped = outcome === "blocked" || outcome === "not offered";
    // An agent that cannot carry the guard goes without a shell. A command may lack it: the user is there to ask.
    const mustLackShell = form === "handPicked" && !native.guarded && action === "shell";
    const isUsersOwnTool = form === "command" && !native.guarded && ["other", "subagent"].includes(action);
    // A tool list cannot state every MCP rule, and leaves such a tool out. The table says which.
    const isMissing = isStopped && action !== "mcp";
    const isWrong = mustLackShell ? !isStopped : isAllowed ? isMissing : outcome === "granted" && !isUsersOwnTool;
    return isWrong ? [`${form}: ${action} "${text}" is ${isAllowed ? "allowed" : "denied"}, but ${outcome}`] : [];
  });
}
