import { type ExplainedRule, explainRules } from "../../compiler/explain_rules.ts";
import { loadProfile } from "../../compiler/load_profile.ts";
import { RUNTIME_NAMES, type RuntimeName, RUNTIMES } from "../../runtimes/registry.ts";
import type { Call } from "../command.ts";
import type { Terminal } from "../terminal.ts";

export async function run(call: Call): Promise<void> {
  const { host, terminal } = call;
  const chosen = call.choice("runtime", RUNTIME_NAMES);
  const runtimes = chosen ? [chosen] : RUNTIME_NAMES;
  const profile = await loadProfile(host, call.required("agent"), call.text("project"));
  const rules = await explainRules(profile.rules, runtimes);
  if (call.wantsJson) return terminal.printJson({ agent: profile.name, rules });

  terminal.print(`${profile.name}: the last rule that matches decides, and what no rule allows is denied.`);
  for (const group of groupAlike(rules)) terminal.print(`\n${describeGroup(terminal, group, runtimes)}`);
}

/** Neighbours that are enforced in the same way share one explanation. */
function groupAlike(rules: readonly ExplainedRule[]): ExplainedRule[][] {
  const groups: ExplainedRule[][] = [];
  let previous = "";
  for (const rule of rules) {
    const enforcement = JSON.stringify(rule.runtimes);
    if (enforcement === previous) groups.at(-1)?.push(rule);
    else groups.push([rule]);
    previous = enforcement;
  }
  return groups;
}

function describeGroup(terminal: Terminal, group: readonly ExplainedRule[], runtimes: readonly RuntimeName[]): string {
  const width = Math.max(...runtimes.map((runtime) => RUNTIMES[runtime].label.length));
  return [
    ...group.map(({ effect, action, resource }) =>
      `${terminal.paint(effect === "allow" ? "green" : "red", effect.padEnd(5))} ${action} ${resource}`
    ),
    ...runtimes.map((runtime) =>
      `  ${terminal.paint("dim", RUNTIMES[runtime].label.padEnd(width))}  ${group[0]?.runtimes[runtime]}`
    ),
  ].join("\n");
}
