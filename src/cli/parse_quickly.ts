import type { CommandSpec } from "./command.ts";
import { COMMAND_GROUPS } from "./command_groups.ts";
import { type CommandLine, optionsOf, type OptionValues, recordOption } from "./option_values.ts";

/**
 * Reads a plainly correct command line without commander, which takes longer to load than most commands take to run.
 * Null leaves the line to commander: help, every mistake, and every unusual spelling.
 */
export function parseQuickly(args: readonly string[]): CommandLine | null {
  const [first = "", ...words] = args;
  const spec = COMMAND_GROUPS.flatMap(({ commands }) => commands)
    .find(({ name, aliases }) => name === first || aliases?.includes(first));
  if (!spec || first.includes(" ")) return null;
  const values: OptionValues = new Map();
  const operands = takeOptions(spec, words, values);
  return operands && takeArguments(spec, operands, values) ? { spec, values } : null;
}

/** Returns the words that are not options. */
function takeOptions(spec: CommandSpec, words: string[], values: OptionValues): string[] | null {
  const operands: string[] = [];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (word === "--") return [...operands, ...words];
    if (!word.startsWith("-")) {
      operands.push(word);
      continue;
    }
    const [, flag = word, attached] = /^(--[^=]+)=(.*)$/s.exec(word) ?? [];
    const option = optionsOf(spec).find(({ flags }) => flags.split(/[ ,]+/).includes(flag));
    if (!option) return null;
    const takesValue = option.flags.includes("<");
    const given = attached ?? (takesValue ? words.shift() : undefined);
    if (takesValue !== (given !== undefined) || given?.startsWith("-")) return null;
    if (!recordOption(values, option, given)) return null;
  }
  return operands;
}

function takeArguments(spec: CommandSpec, operands: string[], values: OptionValues): boolean {
  for (const { syntax, choices } of spec.arguments ?? []) {
    const takesRest = syntax.includes("...");
    const given = operands.splice(0, takesRest ? Infinity : 1);
    if (given.length === 0 && syntax.startsWith("<")) return false;
    if (choices && !given.every((word) => choices.includes(word))) return false;
    const value = takesRest ? given : given[0];
    if (value !== undefined) values.set(syntax.replace(/[^\w-]/g, ""), value);
  }
  return operands.length === 0;
}
