import { type Key, KEYS, type KeyScope } from "../../src/config/keys.ts";
import { RUNTIMES } from "../../src/runtimes/registry.ts";

const HEADINGS: Record<KeyScope, string> = {
  project: "In a project's file",
  inherited: "In either file",
  global: "In config.yaml",
};

/** The generated part of docs/configuration.md. */
export function renderConfigurationReference(): string {
  const keyTables = Object.entries(HEADINGS).map(([scope, heading]) =>
    section(heading, ["Key", "Takes", "Default", "Meaning"], KEYS.filter((key) => key.scope === scope).map(keyRow))
  );
  const models = Object.entries(RUNTIMES).map(([name, { defaultModel, offeredModels }]) => [
    code(name),
    defaultModel === null ? "none" : code(defaultModel),
    offeredModels.map(code).join(", "),
  ]);
  return [...keyTables, section("Each runtime's models", ["Runtime", "Default", "Examples"], models)].join("\n");
}

function keyRow(key: Key): string[] {
  const takes = key.type.label.replace(/"([^"]*)"/g, "`$1`");
  return [
    code(key.name),
    key.levels ? `a map; each value is ${takes}` : takes,
    defaultOf(key),
    key.description + (key.variable ? ` ${code(key.variable)} overrides it.` : ""),
  ];
}

function defaultOf(key: Key): string {
  if (key.required) return "required";
  if (key.derivedDefault) return key.derivedDefault;
  if (key.default === undefined || key.default === "") return "none";
  return code(typeof key.default === "string" ? key.default : JSON.stringify(key.default));
}

function code(text: string): string {
  return `\`${text}\``;
}

/** The columns are padded as `deno fmt` pads them, so that formatting leaves the page as it was generated. */
function section(heading: string, titles: string[], rows: string[][]): string {
  const widths = titles.map((title, index) => Math.max(title.length, ...rows.map((row) => row[index]?.length ?? 0)));
  const line = (cells: string[]): string => `| ${cells.map((cell, i) => cell.padEnd(widths[i] ?? 0)).join(" | ")} |\n`;
  return `### ${heading}\n\n${[titles, widths.map((width) => "-".repeat(width)), ...rows].map(line).join("")}`;
}
