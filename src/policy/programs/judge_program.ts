import { deny, denyFirmly, FormDenial } from "../denial.ts";
import { checkListing, checkNotCredential, checkRead, checkWrite, type Place } from "../paths.ts";
import { allowsEditsAtLarge, decidingRule, matchesResource, type Rule } from "../rule.ts";
import { ANY, isKnown, knownStart, orNothing, shown } from "../unknown.ts";
import { adviceFor } from "./advice.ts";
import { noteChanges, noteLiftedForm } from "./changes.ts";
import { normalise } from "./normalise.ts";
import { parseOptions } from "./options.ts";
import { outputOf } from "./outputs.ts";
import type { Program, ProgramCall, Surroundings } from "./program.ts";
import { tableEntryFor } from "./table.ts";

/** Judges one program: first by the rules, then by its entry in the table, if it has one. */
export function judgeProgram(typed: string[], at: Place, surroundings: Surroundings): { rule: Rule; output: string } {
  const { words, place } = normalise(typed, at);
  const rule = allowingRule(place.rules, words.join(" "));
  const found = tableEntryFor(words);
  noteChanges(words, rule, place, found?.name);
  if (!found) return { rule, output: ANY };
  const { name, program, args } = found;
  try {
    const call = { ...parseOptions(name, program, args), ...surroundings, name, args, place };
    checkCall(call, program);
    // With a global option, as in `git -C missing log`, the program may fail and print nothing.
    return { rule, output: typed.length === words.length ? outputOf(call) : orNothing(outputOf(call)) };
  } catch (error) {
    if (error instanceof FormDenial && name !== "git push" && isLifted(error, name, words.join(" "), place.rules)) {
      noteLiftedForm(words, place);
      return { rule, output: ANY };
    }
    throw error;
  }
}

export function allowingRule(rules: readonly Rule[], text: string): Rule {
  const rule = decidingRule(rules, "shell", text);
  if (rule?.effect !== "allow") {
    const why = rule && rule.resource !== "*" ? `is denied by the rule "${rule.resource}"` : "is not allowed";
    denyFirmly(`${shown(text)} ${why} for this agent`, adviceFor(rules, text));
  }
  if (isKnown(text)) return rule;
  const start = knownStart(text);
  const rival = rules.slice(rules.indexOf(rule) + 1).find(({ action, effect, resource }) => {
    const [head = ""] = resource.split("*");
    return action === "shell" && effect === "deny" && (head.startsWith(start) || start.startsWith(head));
  });
  if (rival) {
    deny(`${shown(text)} could turn out to match the rule "${rival.resource}"`, "Write its arguments literally");
  }
  return rule;
}

function checkCall(call: ProgramCall, program: Program): void {
  for (const { mark, value } of call.options) {
    if (mark === "<") checkRead(call.place, value);
    if (mark === ">") checkWrite(call.place, value);
  }
  const kind = program.operands ?? "files";
  for (const operand of call.operands) {
    if (kind === "names") checkListing(call.place, operand);
    if (kind === "files" || (kind === "revisions" && !operand.includes(ANY))) checkRead(call.place, operand);
    if (kind === "revisions" || call.name === "git diff") {
      checkNotCredential(operand.slice(operand.lastIndexOf(":") + 1));
    }
  }
  program.check?.(call);
}

/**
 * Whether the agent's rules allow an option that the table refuses, such as `-i` of `sed`. They do if a rule names the
 * option (`sed -i *`), or if the agent may edit files and a rule covers other programs too (`*`). `sed *` is not enough.
 */
function isLifted({ word }: FormDenial, name: string, text: string, rules: readonly Rule[]): boolean {
  const matching = rules.filter((rule) => rule.action === "shell" && matchesResource(rule.resource, text));
  const mayEdit = allowsEditsAtLarge(rules);
  return matching.slice(matching.findLastIndex((rule) => rule.effect === "deny") + 1).some(({ resource }) =>
    (word !== "*" && resource.split(" ").slice(name.split(" ").length).includes(word)) ||
    (mayEdit && matchesResource(resource, `${name}-other`))
  );
}
