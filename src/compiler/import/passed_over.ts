import { join } from "node:path";
import { parse } from "jsonc-parser";
import { readTypedText } from "../../platform/decode_text.ts";
import type { SourceProblem } from "../repository/problem.ts";
import { readSources } from "../repository/read_sources.ts";

const CONFIGS = ["", ".opencode/"].flatMap((folder) => [`${folder}opencode.json`, `${folder}opencode.jsonc`]);
const SECTIONS = ["agent", "agents", "mode", "command", "commands"];

/** A sentence for each part of OpenCode's settings that defines agents or commands. */
export function definedInSettings(top: string): string[] {
  return readSources(top, CONFIGS).files.flatMap(({ path }) => {
    const settings: Record<string, unknown> = Object(parse(readTypedText(join(top, path)) ?? ""));
    return SECTIONS.flatMap((section) => {
      const names = typeof settings[section] === "object" ? Object.keys(settings[section] ?? {}) : [];
      if (names.length === 0) return [];
      return `"${section}" in ${path} is not imported, and stays with OpenCode: ${
        names.map((name) => JSON.stringify(name)).join(", ")
      }. ` +
        "To import one, move it to a Markdown file in .opencode/";
    });
  });
}

export function misspeltSkill(file: string): SourceProblem {
  return {
    file,
    line: 1,
    message: "a skill's file is called SKILL.md, in capitals",
    hint: "Rename it, and import again.",
  };
}
