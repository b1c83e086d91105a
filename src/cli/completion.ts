import type { CommandSpec, Completion, OptionSpec, ValueSpec } from "./command.ts";

export interface Suggestion {
  value: string;
  description?: string;
}

/** What may stand at the cursor: fixed candidates, or values to look up, which each get the prefix. */
export type Expected = { candidates: Suggestion[] } | { lookUp: Completion; prefix: string };

const HELP: OptionSpec = { flags: "-h, --help", description: "show help" };
const VERSION: OptionSpec = { flags: "--version", description: "print the version" };

/** `words` are those after `pablo`; the last is the one being typed. Candidates are not yet matched against it. */
export function expectedAtCursor(specs: readonly CommandSpec[], words: readonly string[]): Expected {
  const typed = words.slice(0, -1);
  const current = words.at(-1) ?? "";
  const names = specs.filter((spec) => !spec.hidden).flatMap((spec) =>
    [spec.name, ...spec.aliases ?? []].map((name) => ({ spec, parts: name.split(" ") }))
  );
  const chosen = names.filter(({ parts }) => parts.every((part, index) => typed[index] === part))
    .sort((a, b) => b.parts.length - a.parts.length)[0];
  if (chosen) return expectedInCommand(chosen.spec, typed.slice(chosen.parts.length), current);
  if (current.startsWith("-")) return flagsOf(typed.length === 0 ? [HELP, VERSION] : [HELP]);

  const next = new Map<string, Suggestion>();
  for (const { spec, parts } of names) {
    const value = parts[typed.length];
    if (value === undefined || !typed.every((word, index) => parts[index] === word)) continue;
    next.set(value, typed.length === parts.length - 1 ? { value, description: spec.summary } : { value });
  }
  return { candidates: [...next.values()] };
}

function expectedInCommand(spec: CommandSpec, typed: readonly string[], current: string): Expected {
  const options = [...spec.options ?? [], HELP];
  const takingValue = (flag: string): OptionSpec | undefined =>
    options.find(({ flags }) => flags.includes("<") && flags.split(/[ ,]+/).includes(flag));

  let position = 0;
  let awaitingValue: OptionSpec | undefined;
  for (const word of typed) {
    if (awaitingValue) awaitingValue = undefined;
    else if (word.startsWith("-")) awaitingValue = takingValue(word);
    else position++;
  }
  if (awaitingValue) return valuesOf(awaitingValue, "");
  const joinedFlag = /^(--[^=]+)=/.exec(current)?.[1];
  if (joinedFlag) return valuesOf(takingValue(joinedFlag), `${joinedFlag}=`);
  if (current.startsWith("-")) return flagsOf(options);
  const last = spec.arguments?.at(-1);
  return valuesOf(spec.arguments?.[position] ?? (last?.syntax.includes("...") ? last : undefined), "");
}

function flagsOf(options: readonly OptionSpec[]): Expected {
  return {
    candidates: options.flatMap(({ flags, description }) =>
      (flags.match(/--[\w-]+/g) ?? []).map((value) => ({ value, description }))
    ),
  };
}

function valuesOf(spec: ValueSpec | undefined, prefix: string): Expected {
  if (spec?.completes) return { lookUp: spec.completes, prefix };
  return { candidates: (spec?.choices ?? []).map((choice) => ({ value: prefix + choice })) };
}
