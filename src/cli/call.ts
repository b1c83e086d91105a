import { UsageError } from "../platform/errors.ts";
import type { Host } from "../platform/host.ts";
import type { Call } from "./command.ts";
import type { OptionValues } from "./option_values.ts";
import type { Terminal } from "./terminal.ts";

export function createCall(host: Host, terminal: Terminal, values: OptionValues): Call {
  const text = (name: string): string | undefined => {
    const value = values.get(name);
    return typeof value === "string" ? value : undefined;
  };
  return {
    host,
    terminal,
    text,
    required: (name) => text(name) ?? "",
    flag: (name) => values.has(name),
    list(name: string): string[] {
      const value = values.get(name);
      return Array.isArray(value) ? value : [];
    },
    integer(name: string, { min = 0, max = Number.MAX_SAFE_INTEGER } = {}): number | undefined {
      const value = text(name);
      if (value === undefined) return undefined;
      if (/^\d+$/.test(value) && Number(value) >= min && Number(value) <= max) return Number(value);
      const range = max === Number.MAX_SAFE_INTEGER ? `${min} or more` : `from ${min} to ${max}`;
      throw new UsageError(`--${name} takes a whole number, ${range}, not "${value}"`);
    },
    choice: (name, choices) => choices.find((choice) => choice === text(name)),
    wantsJson: text("format") === "json" || values.has("json"),
  };
}
