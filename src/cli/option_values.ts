import type { CommandSpec, OptionSpec } from "./command.ts";
import { FORMAT_OPTION } from "./specs/shared.ts";

/** What the command line gave, by the argument's name or the option's long flag. */
export type OptionValues = Map<string, string | string[] | true>;

export interface CommandLine {
  spec: CommandSpec;
  values: OptionValues;
}

const JSON_OPTION: OptionSpec = { flags: "--json", description: "the same as --format=json" };

/** The spec's options, with `--json` wherever there is `--format`. */
export function optionsOf({ options = [] }: CommandSpec): readonly OptionSpec[] {
  const lacksJson = options.includes(FORMAT_OPTION) && !options.some(({ flags }) => flags === JSON_OPTION.flags);
  return lacksJson ? [...options, JSON_OPTION] : options;
}

/** `project`, for the option `--project <name>`. */
export function longNameOf({ flags }: OptionSpec): string {
  return /--([\w-]+)/.exec(flags)?.[1] ?? "";
}

/** Notes one use of an option. False when the value is not among its choices. */
export function recordOption(values: OptionValues, option: OptionSpec, given: string | undefined): boolean {
  const name = longNameOf(option);
  if (given === undefined) {
    values.set(name, true);
    return true;
  }
  const parts = option.repeatable ? given.split(",").map((part) => part.trim()).filter(Boolean) : [given];
  const earlier = values.get(name);
  values.set(name, option.repeatable ? [...(Array.isArray(earlier) ? earlier : []), ...parts] : given);
  return parts.every((part) => option.choices?.includes(part) ?? true);
}
