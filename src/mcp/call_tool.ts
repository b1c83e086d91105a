// @ts-types="@modelcontextprotocol/sdk/types"
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { hintOf, messageOf, PabloError } from "../platform/errors.ts";
import { isDirectory, pathExists } from "../platform/files.ts";
import { absolutePath, createHost, type Host } from "../platform/host.ts";
import type { McpTool } from "./tools.ts";

export interface Invocation {
  command: string;
  /** By the name of the argument or long flag. They are never parsed, so no text can turn into an option. */
  values: Map<string, string | string[] | true>;
  write(text: string): void;
  note(line: string): void;
}

/** Runs one of PABLO's commands as if no terminal were there, and returns its exit code. */
export type RunCommand = (host: Host, invocation: Invocation) => Promise<number>;

/** The result holds the failure if there is one, then the command's output, then its warnings. */
export async function callTool(
  host: Host,
  run: RunCommand,
  { command }: McpTool,
  { folder, ...input }: Record<string, unknown>,
): Promise<CallToolResult> {
  let output = "";
  const notes = new Set<string>();
  const failure = await Promise.try(async () => {
    const cwd = workingFolder(host, folder);
    const own = createHost({ env: host.env, cwd, warn: (message) => notes.add(`Warning: ${message}`) });
    const exitCode = await run(own, {
      command,
      values: valuesOf(input),
      write: (text) => void (output += text),
      note: (line) => void notes.add(line),
    });
    return exitCode === 0 ? null : `pablo ${command} failed with exit code ${exitCode}`;
  }).catch((error) => [messageOf(error), hintOf(error)].filter(Boolean).join("\n"));
  const texts = [failure ?? "", output.trimEnd(), [...notes].join("\n")].filter(Boolean);
  return {
    isError: failure !== null,
    content: (texts.length > 0 ? texts : ["Nothing to report."]).map((text) => ({ type: "text", text })),
  };
}

function workingFolder(host: Host, folder: unknown): string {
  // The server may outlive the worktree that it was started in.
  if (typeof folder !== "string") return pathExists(host.cwd) ? host.cwd : "/";
  const path = absolutePath(host, folder);
  if (isDirectory(path)) return path;
  throw new PabloError(`Cannot work in "${folder}": there is no such folder`, { hint: "Give its absolute path." });
}

function valuesOf(input: Record<string, unknown>): Invocation["values"] {
  const given = Object.entries(input).filter(([, value]) => value !== undefined && value !== false);
  return new Map(given.map(([name, value]) => [
    name.replaceAll("_", "-"),
    value === true || Array.isArray(value) ? value : String(value),
  ]));
}
