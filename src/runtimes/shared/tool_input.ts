// Hook payloads are read by hand: loading a schema library would slow down every tool call.
import { isAbsolute } from "node:path";
import { isRecord } from "../../platform/files.ts";
import { type Environment, expandHome } from "../../platform/paths.ts";
import type { ToolCall } from "../../policy/tool_call.ts";

export type Fields = Record<string, unknown>;

/** How each of a runtime's tools reads as a call. A tool that is not listed is one that no rule can allow. */
export type ToolTable = Record<string, (input: Fields, env: Environment) => ToolCall | null>;

export function callOf(table: ToolTable, tool: string, input: Fields, env: Environment): ToolCall | null {
  const read = Object.hasOwn(table, tool) ? table[tool] : undefined;
  return read ? read(input, env) : { action: "other", tool };
}

export function fieldsOf(value: unknown): Fields {
  if (isRecord(value)) return value;
  throw new Error("its input is not a JSON object");
}

export function textField(fields: Fields, name: string): string {
  const value = fields[name];
  if (typeof value === "string") return value;
  throw new Error(`"${name}" is not text`);
}

/** A tool that reads or edits the files named in whichever of these fields it has. */
export function fileTool(action: "read" | "edit", ...names: string[]): ToolTable[string] {
  return (input, env) => {
    const paths = pathsIn(input, names);
    if (paths.length === 0) throw new Error("it names no file");
    return { action, paths: withReadings(paths, env) };
  };
}

/** A tool that searches some folders, or the current one, narrowed by the file pattern in `patternField`. */
export function searchTool(action: "grep" | "glob", patternField: string): ToolTable[string] {
  return (input, env) => {
    const named = pathsIn(input, ["path", "paths"]);
    const folders = named.length > 0 ? named : ["."];
    // A pattern can name a file, or lead out of the folder.
    const reached = withReadings(pathsIn(input, [patternField]), env)
      .flatMap((pattern) => isAbsolute(pattern) ? [pattern] : folders.map((folder) => `${folder}/${pattern}`));
    return { action, paths: withReadings([...folders, ...reached], env) };
  };
}

/** The tool that GPT models edit with: one text that names each file on a line of its own. */
export function patchTool(input: Fields, env: Environment): ToolCall {
  const patch = Object.values(input).filter((value) => typeof value === "string").join("\n");
  const headers = patch.matchAll(/^[ \t]*\*\*\* *(?:(?:Add|Update|Delete) File|Move to):([^\n]*)/gim);
  const paths = [...headers].map(([, path = ""]) => path.trim());
  if (paths.length === 0) throw new Error("the patch names no file");
  return { action: "edit", paths: withReadings(paths, env) };
}

function pathsIn(input: Fields, names: string[]): string[] {
  const values = names.flatMap((name) => input[name] ?? []).filter((value) => value !== "");
  if (values.every((value) => typeof value === "string")) return values;
  throw new Error("a path is not text");
}

/** Some runtimes trim a path and expand `~`, and some do not, so both readings are judged. */
function withReadings(paths: string[], env: Environment): string[] {
  return [...new Set(paths.flatMap((path) => [path, expandHome(path.trim(), env)]))];
}
