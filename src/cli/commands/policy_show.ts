import { type ExplainedRule, type Explainer, explainersFor, explainRules } from "../../compiler/explain_rules.ts";
import { printable } from "../../platform/printable.ts";
import type { Call } from "../command.ts";
import { loadProfile } from "../load_profile.ts";
import type { Terminal } from "../terminal.ts";

const COLOURS = { allow: "green", ask: "yellow", deny: "red" } as const;

export async function run(call: Call): Promise<void> {
  const { host, terminal } = call;
  const profile = await loadProfile(host, call.required("agent"), { projectName: call.text("project") });
  const explainers = await explainersFor(profile, call.text("runtime"));
  const rules = profile.rules && explainRules(profile.rules, explainers);
  if (call.wantsJson) return terminal.printJson({ agent: profile.name, source: profile.repository?.source, rules });
  if (!rules) return terminal.print(`${profile.name} has no permissions, so each program's own settings decide.`);

  terminal.print(`${profile.name}: the last rule that matches decides, and what no rule allows is denied.`);
  for (const group of groupAlike(rules)) terminal.print(`\n${describeGroup(terminal, group, explainers)}`);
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

function describeGroup(terminal: Terminal, group: readonly ExplainedRule[], explainers: readonly Explainer[]): string {
  const width = Math.max(...explainers.map(({ label }) => label.length));
  return [
    ...group.map(({ effect, action, resource }) =>
      `${terminal.paint(COLOURS[effect], effect.padEnd(5))} ${action} ${printable(resource)}`
    ),
    ...explainers.map(({ name, label }) =>
      `  ${terminal.paint("dim", label.padEnd(width))}  ${printable(group[0]?.runtimes[name] ?? "")}`
    ),
  ].join("\n");
}
