import { Buffer } from "node:buffer";
import { join } from "node:path";
import * as z from "zod";
import { parseJson } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { monthFiles } from "./read_log.ts";

/** A close that was logged as not merged, though the task had a pull request. */
export interface UnmergedClose {
  branch: string;
  number: number;
  markMerged(): void;
}

const Line = z.object({
  type: z.literal("task_closed"),
  branch: z.string(),
  merged: z.literal(false),
  pr_number: z.number().or(z.string().regex(/^\d+$/).transform(Number)),
});

export function unmergedCloses(host: Host, project: string): UnmergedClose[] {
  return monthFiles(join(host.paths.analytics, project), undefined).flatMap((path) => {
    // One character per byte, so that an index is a place in the file.
    const text = Buffer.from(Deno.readFileSync(path)).toString("latin1");
    return [...text.matchAll(/^(.*"merged": *)false.*$/gm)].flatMap(({ 0: line, 1: before = "", index }) => {
      const close = Line.safeParse(parseJson(Buffer.from(line, "latin1").toString())).data;
      if (!close) return [];
      // In place and at the same length, so that a line which is appended meanwhile is not lost.
      const markMerged = (): void => {
        using file = Deno.openSync(path, { write: true });
        file.seekSync(index + before.length, Deno.SeekMode.Start);
        file.writeSync(Buffer.from("true "));
      };
      return [{ branch: close.branch, number: close.pr_number, markMerged }];
    });
  });
}
