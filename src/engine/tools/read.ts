import * as z from "zod";
import { normaliseText } from "../../platform/files.ts";
import { loadTextFile } from "./text_file.ts";
import { defineTool, OUTPUT_LIMIT } from "./tool.ts";

const LONGEST_LINE = 2000;
/** Leaves room for the first and last lines of the result. */
const PAGE_SIZE = OUTPUT_LIMIT - 200;

export const READ = defineTool({
  name: "read",
  kind: "read",
  description: "Reads a text file. The result starts with the file's revision, followed by numbered lines.",
  input: z.object({
    path: z.string().min(1).describe("Relative to the workspace, or absolute"),
    offset: z.int().min(1).nullish().describe("The first line to return"),
    limit: z.int().min(1).nullish().describe("How many lines to return"),
  }),
  subject: ({ path }) => path,
  asCall: ({ path }) => ({ action: "read", paths: [path] }),
  run({ workspace, redact }, { path, offset, limit }): string {
    const file = loadTextFile(workspace, path);
    if (!file) throw new Error(`Cannot open "${path}": there is no such file`);
    const lines = file.text ? redact(normaliseText(file.text)).replace(/\n$/, "").split("\n") : [];
    let next = offset ?? 1;
    let page = "";
    for (const line of lines.slice(next - 1, limit ? next - 1 + limit : undefined)) {
      const shown = `${next}\t${line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)} [truncated]` : line}\n`;
      if (page.length + shown.length > PAGE_SIZE) break;
      page += shown;
      next++;
    }
    const rest = next <= lines.length ? `[continues at offset ${next}]` : "";
    return `revision: ${file.revision} (${lines.length} lines)\n${page}${rest}`;
  },
});
