import { dirname, relative, resolve } from "node:path";
import { parse, TomlError } from "smol-toml";
import * as z from "zod";
import { isInside, realPath, targetExists } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { flatten, isLocation, isTable } from "../dotted_keys.ts";
import { readOptionFile } from "../read_option_file.ts";
import { Credential, RunOptions, SettingName } from "../run_options.ts";
import { SetupError } from "../setup_error.ts";

/** What is left once imports and profiles are applied. */
export const DeploymentSettings = z.strictObject({
  schema_version: z.literal(1, "it must be 1"),
  deployment: z.strictObject({
    locked: z.boolean().default(false),
    allowed_run_overrides: z.array(z.string()).default(["input"]),
  }).prefault({}),
  credentials: z.record(SettingName, Credential).default({}),
  options: RunOptions.prefault({}),
});

export type DeploymentSettings = z.infer<typeof DeploymentSettings>;

const File = DeploymentSettings.extend({
  imports: z.array(z.string()).optional(),
  profile: z.string().optional(),
  profiles: z.record(SettingName, z.strictObject({ options: RunOptions.optional() })).optional(),
});

export interface DeploymentFile {
  /** Its path from the config root. */
  name: string;
  profile?: string;
  values: [key: string, value: unknown][];
  profiles: Map<string, [key: string, value: unknown][]>;
}

const UNSUPPORTED = ["authority", "routes", "children", "a2a", "otel"];

/** It never quotes a value, which may be a secret. */
export function refusal(source: string, key: string, problem: string, hint?: string): SetupError {
  return new SetupError("invalid_configuration", `Cannot use ${key} in ${source}: ${problem}`, hint);
}

export function describeIssue(issue: z.core.$ZodIssue): { key: string; problem: string } {
  if (issue.code !== "unrecognized_keys") {
    const { message } = issue.code === "invalid_key" ? issue.issues[0] ?? issue : issue;
    return { key: issue.path.join("."), problem: inTomlWords(message) };
  }
  const [name = ""] = issue.keys;
  const key = [...issue.path, name].join(".");
  if (UNSUPPORTED.includes(name)) return { key, problem: "PABLO does not support this section" };
  const isOutsideOptions = issue.path.length === 0 || (issue.path.length === 2 && issue.path[0] === "profiles");
  if (isOutsideOptions && Object.hasOwn(RunOptions.shape, name)) {
    return { key, problem: `no such key; it is ${[...issue.path, "options", name].join(".")}` };
  }
  if (name === "imports" || name === "profile") return { key, problem: "it goes above the file's first [table]" };
  const isSecret = /^(value|secret|token|password|api_?key)$/.test(name);
  return { key, problem: isSecret ? "a secret is never written here; refer to it in [credentials]" : "no such key" };
}

function inTomlWords(message: string): string {
  return message.replace(/^Invalid (input|option): /, "").replace(/^Invalid discriminator value\. E/, "e")
    .replace(/\b(expected|received) (object|record)\b/g, "$1 table");
}

export function valueAt(document: unknown, path: readonly PropertyKey[]): unknown {
  return path.reduce((value, name) => (value as Record<PropertyKey, unknown> | undefined)?.[name], document);
}

/** The file and all that it imports, in the order in which they apply. One that is imported twice applies once. */
export function readFiles(host: Host, entry: string, root: string): DeploymentFile[] {
  const files = new Map<string, DeploymentFile>();
  const visit = (path: string, importers: string[]): void => {
    const name = relative(root, path);
    const { imports = [], profile, profiles = {}, ...rest } = readFile(host, path, name);
    for (const given of imports) {
      const target = realPath(resolve(dirname(path), given));
      if (!isInside(target, root)) {
        throw refusal(name, "imports", `"${given}" is outside the config root`, "Widen it with --config-root.");
      }
      if (!targetExists(target)) throw refusal(name, "imports", `there is no file "${target}"`);
      if ([...importers, path].includes(target)) throw refusal(name, "imports", `"${given}" makes a cycle`);
      if (!files.has(target)) visit(target, [...importers, path]);
    }
    const valuesOf = (table: object): DeploymentFile["values"] =>
      flatten(table).map(([key, value]) => [key, fromRoot(value, dirname(name))]);
    const layers = new Map(Object.entries(profiles).map(([name, table]) => [name, valuesOf(table)]));
    files.set(path, { name, profile, values: valuesOf(rest), profiles: layers });
  };
  visit(entry, []);
  return [...files.values()];
}

function readFile(host: Host, path: string, name: string): z.input<typeof File> {
  let document: Record<string, unknown>;
  try {
    document = parse(readOptionFile(host, "the deployment", path));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of the message quotes the file.
    const [problem = ""] = error.message.split("\n");
    const hint = `Look at column ${error.column}. Text goes in "straight quotes"; true and false are in lower case.`;
    throw refusal(name, `line ${error.line}`, problem, problem.endsWith("invalid value") ? hint : undefined);
  }
  if (document.schema_version === undefined) throw refusal(name, "schema_version", "every file must set it to 1");
  // Another file may supply what is missing from this one.
  const issue = File.safeParse(document).error?.issues.find(({ path }) => valueAt(document, path) !== undefined);
  if (!issue) return document as z.input<typeof File>;
  const { key, problem } = describeIssue(issue);
  throw refusal(name, key, problem);
}

/** Restates paths that start at their own file, so that they keep their meaning in a rendered one. */
function fromRoot(value: unknown, folder: string): unknown {
  if (Array.isArray(value)) return value.map((item) => fromRoot(item, folder));
  if (!isTable(value)) return value;
  if (isLocation(value) && value.base === "source") {
    const path = String(value.path);
    return { ...value, base: "config", path: path.startsWith("/") || folder === "." ? path : `${folder}/${path}` };
  }
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, fromRoot(item, folder)]));
}
