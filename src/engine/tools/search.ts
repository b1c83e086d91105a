import { basename, dirname, join, relative, resolve } from "node:path";
import * as z from "zod";
import { runGit } from "../../git/git.ts";
import { listFolder, unlessAbsent } from "../../platform/files.ts";
import { lineSplitter, runInGroup } from "../../platform/process_group.ts";
import { complaintOf, type ProgramResult } from "../../platform/program.ts";
import { defineTool, type ToolContext } from "./tool.ts";

const MOST_RESULTS = 200;
const LONGEST_LINE = 300;
const MOST_FILES_WALKED = 50_000;

const PLACE = z.string().nullish().describe("Where to look (default: the workspace)");

export const GREP = defineTool({
  name: "grep",
  kind: "search",
  description: "Finds the lines that match a regular expression. Files that git ignores are skipped.",
  input: z.object({
    pattern: z.string().min(1),
    path: PLACE,
    include: z.string().nullish().describe("Only files with such a name, as in *.ts"),
    ignore_case: z.boolean().nullish(),
  }),
  subject: ({ pattern, path }) => path ? `${pattern} in ${path}` : pattern,
  asCall: ({ path }) => ({ action: "grep", paths: [path || "."] }),
  async run(context, { pattern, path, include, ignore_case }): Promise<string> {
    const { host, workspace, timeoutMs, allows, redact } = context;
    const { place, isFolder } = locate(context, path);
    const cwd = isFolder ? place : dirname(place);
    const found: string[] = [];
    const enough = new AbortController();
    const lines = lineSplitter((line) => {
      const [name = "", number, text] = line.split("\0");
      const file = join(cwd, name);
      if (text === undefined || enough.signal.aborted || (isFolder && include && !isNamedLike(name, include))) return;
      if (!allows({ action: "grep", paths: [file] })) return;
      found.push(`${relative(workspace, file)}:${number}:${redact(text).slice(0, LONGEST_LINE)}`);
      if (found.length > MOST_RESULTS) enough.abort();
    });
    // In a program of its own, a pattern that backtracks for ever can be ended.
    const search = ["--literal-pathspecs", "grep", "--no-index", "--no-color", "--no-column", "-Inz"];
    const options = [...(isFolder ? ["--exclude-standard"] : []), ...(ignore_case ? ["-i"] : [])];
    const operands = ["-e", pattern, "--", isFolder ? "." : basename(place)];
    const run = (syntax: string): Promise<ProgramResult> =>
      runInGroup(host, ["git", "-c", "grep.fullName=false", ...search, syntax, ...options, ...operands], {
        cwd,
        timeoutMs,
        signal: enough.signal,
        onStdout: lines.write,
      });
    let result = await run("--perl-regexp");
    // Not every git is built with it.
    if (result.stderr.includes("USE_LIBPCRE")) result = await run("--extended-regexp");
    if (result.code > 1 && !enough.signal.aborted) throw new Error(`Cannot search: ${complaintOf(result)}`);
    return listed(found);
  },
});

export const GLOB = defineTool({
  name: "glob",
  kind: "search",
  description: "Lists the files whose path matches a pattern. Files that git ignores are skipped.",
  input: z.object({ pattern: z.string().min(1).describe("Such as src/**/*.ts, or * for every file"), path: PLACE }),
  subject: ({ pattern, path }) => path ? `${pattern} in ${path}` : pattern,
  asCall: ({ path }) => ({ action: "glob", paths: [path || "."] }),
  async run(context, { pattern, path }): Promise<string> {
    const { place, isFolder } = locate(context, path);
    if (!isFolder) throw new Error(`Cannot list "${path}": it is not a folder`);
    const { code, stdout } = await runGit(context.host, place, ["ls-files", "-coz", "--exclude-standard"]);
    const names = code === 0 ? [...new Set(stdout.split("\0").filter(Boolean))].sort() : walk(place);
    const found: string[] = [];
    for (const name of names) {
      const file = join(place, name);
      if (found.length > MOST_RESULTS) break;
      if (isNamedLike(name, pattern) && context.allows({ action: "glob", paths: [file] })) {
        found.push(relative(context.workspace, file));
      }
    }
    return listed(found);
  },
});

function locate({ workspace }: ToolContext, path?: string | null): { place: string; isFolder: boolean } {
  const place = resolve(workspace, path || ".");
  const info = unlessAbsent(() => Deno.statSync(place));
  if (!info) throw new Error(`Cannot search "${path}": there is no such file or folder`);
  return { place, isFolder: info.isDirectory };
}

/** As in .gitignore, a pattern without a slash matches at any depth, and `*` also matches a leading dot. */
function isNamedLike(name: string, pattern: string): boolean {
  const undotted = (text: string): string => text.replace(/(^|[/{,])\./g, "$1\u2024");
  const bare = pattern.replace(/^\.\//, "");
  // The package that the build puts in place of node:path has no globs.
  const { matchesGlob } = process.getBuiltinModule("node:path");
  return matchesGlob(undotted(bare.includes("/") ? name : basename(name)), undotted(bare));
}

/** For a workspace that is not a repository. Links to folders are not followed. */
function walk(root: string): string[] {
  const files: string[] = [];
  const folders = [""];
  for (const folder of folders) {
    if (files.length > MOST_FILES_WALKED) throw new Error("Cannot list so many files: give a narrower path");
    for (const { name, isDirectory } of listFolder(join(root, folder))) {
      if (name !== ".git" && name !== "node_modules") (isDirectory ? folders : files).push(join(folder, name));
    }
  }
  return files.sort();
}

function listed(found: string[]): string {
  if (found.length <= MOST_RESULTS) return found.join("\n") || "No matches";
  return `${found.slice(0, MOST_RESULTS).join("\n")}\n[truncated after ${MOST_RESULTS} results; narrow the search]`;
}
