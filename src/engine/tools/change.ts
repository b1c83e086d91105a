import { resolve } from "node:path";
import * as z from "zod";
import { writeFileAtomically } from "../../platform/atomic_file.ts";
import { pathExists } from "../../platform/files.ts";
import { loadTextFile, revisionOf, type TextFile } from "./text_file.ts";
import { defineTool, type ToolContext } from "./tool.ts";

const PATH = z.string().min(1).describe("Relative to the workspace");
const REVISION = "The revision that read, write or edit last returned for this file";

export const WRITE = defineTool({
  name: "write",
  kind: "edit",
  description: "Creates a file, or replaces the whole of one that you have read.",
  input: z.object({
    path: PATH,
    content: z.string(),
    revision: z.string().nullish().describe(`${REVISION}. Leave it out for a new file`),
  }),
  subject: ({ path }) => path,
  asCall: ({ path }) => ({ action: "edit", paths: [path] }),
  run(context, { path, content, revision }): string {
    const file = atRevision(context, path, revision);
    if (file && context.redact(file.text) !== file.text) {
      throw new Error(`Cannot replace "${path}": it holds a key that you were not shown. Use edit.`);
    }
    return save(context, path, content);
  },
});

export const EDIT = defineTool({
  name: "edit",
  kind: "edit",
  description: "Replaces an exact piece of text in a file that you have read.",
  input: z.object({
    path: PATH,
    revision: z.string().min(1).describe(REVISION),
    old_text: z.string().min(1).describe("Without line numbers. It must occur once, unless replace_all is set"),
    new_text: z.string(),
    replace_all: z.boolean().nullish(),
  }),
  subject: ({ path }) => path,
  asCall: ({ path }) => ({ action: "edit", paths: [path] }),
  run(context, { path, revision, old_text, new_text, replace_all }): string {
    const file = atRevision(context, path, revision);
    if (!file?.exact) throw new Error(`Cannot edit "${path}": it is not UTF-8, so other lines would be damaged`);
    // The model reads and writes bare newlines, whatever the file has.
    const isCrlf = file.text.includes("\r\n") && !/(?<!\r)\n/.test(file.text);
    const asInFile = (text: string): string => isCrlf ? text.replace(/\r?\n/g, "\r\n") : text;
    const pieces = file.text.split(asInFile(old_text));
    if (pieces.length === 1) throw new Error(`Cannot edit "${path}": old_text does not occur in it`);
    if (pieces.length > 2 && !replace_all) {
      throw new Error(`Cannot edit "${path}": old_text occurs ${pieces.length - 1} times. Include more of the text.`);
    }
    return save(context, path, pieces.join(asInFile(new_text)));
  },
});

/** The file, provided that it is as the model last saw it. Null for a new file. */
function atRevision({ workspace }: ToolContext, path: string, revision?: string | null): TextFile | null {
  const file = loadTextFile(workspace, path);
  if (!file && pathExists(resolve(workspace, path))) {
    throw new Error(`Cannot change "${path}": it is a link to nothing`);
  }
  if (file ? file.revision === revision : !revision) return file;
  // The current revision is not given away: the model has to look at what it would replace.
  const cause = !file ? "it does not exist" : revision ? "it has changed since you read it" : "it already exists";
  throw new Error(`Cannot change "${path}": ${cause}. Read it, then try again.`);
}

function save({ workspace }: ToolContext, path: string, content: string): string {
  writeFileAtomically(resolve(workspace, path), content);
  return `Saved ${path}\nrevision: ${revisionOf(content)}`;
}
