import { PabloError } from "../platform/errors.ts";
import { printable } from "../platform/printable.ts";

export interface Wording {
  message: string;
  title: string;
  description: string;
}

/** The three parts of yolo-commit's answer. */
export function parseWording(answer: string): Wording {
  const part = (tag: string, pattern: RegExp): string => {
    const text = printable(answer.match(pattern)?.[1] ?? "").trim();
    if (!text) throw new PabloError(`yolo-commit's answer has no <${tag}>`);
    return text;
  };
  // A commit may itself speak of a <title>, so each part is found by its neighbour.
  return {
    message: part("commit", /<commit>(.*?)<\/commit>/s),
    title: part("title", /<\/commit>\s*<title>(.*?)<\/title>\s*<description>/s).replace(/\s+/g, " "),
    description: part("description", /<\/title>\s*<description>(.*)<\/description>/s),
  };
}
