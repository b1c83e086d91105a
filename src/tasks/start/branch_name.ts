import transliterate from "@sindresorhus/transliterate";

const SUMMARY_WORDS = 7;
const SLUG_WORDS = 4;
const SLUG_LENGTH = 40;

export function summaryOfPrompt(prompt: string): string {
  return prompt.trim().split(/\s+/).slice(0, SUMMARY_WORDS).join(" ");
}

export function slugOf(summary: string): string {
  return asciiWords(summary).slice(0, SLUG_WORDS).join("-").slice(0, SLUG_LENGTH).replace(/-$/, "") || "task";
}

/** The prefix as it is, then the parts in lower-case ASCII, with a number if that name is taken. */
export function branchName(prefix: string, parts: readonly string[], taken: readonly string[]): string {
  const stem = prefix + (parts.flatMap((part) => asciiWords(part, /[^a-z0-9_]+/)).join("-") || "task");
  // Compared without case, and against folders of refs: git cannot hold `a` beside `a/b`.
  const names = taken.map((name) => `${name.toLowerCase()}/`);
  for (let number = 1;; number++) {
    const candidate = number === 1 ? stem : `${stem}-${number}`;
    if (!names.some((name) => name.startsWith(`${candidate.toLowerCase()}/`))) return candidate;
  }
}

function asciiWords(text: string, separator = /[^a-z0-9]+/): string[] {
  return transliterate(text).toLowerCase().split(separator).filter(Boolean);
}
