/** A template asks for a section with a line such as "- `## Fix plan`: …". Words before the colon make it optional. */
const ASKED_SECTION = /^[-*] `#+ ([^`]+)`:/gm;

/** Stands for what is missing from a plan that was cut short in its last section. */
const ENDING = "its end";

/** The sections that the prompt asks for, and that the plan lacks or leaves empty at its end, as a cut reply does. */
export function missingSections(prompt: string, plan: string, wasCutShort = false): string[] {
  // Models also number a heading, or set it in bold.
  const headings = plan.trimEnd().split("\n").slice(0, -1).filter((line) => /^\s*(#|\*\*)/.test(line))
    .map((line) => line.toLowerCase());
  const missing = [...prompt.matchAll(ASKED_SECTION)].map(([, title = ""]) => title)
    .filter((title) => !headings.some((heading) => heading.includes(title.toLowerCase())));
  return wasCutShort && missing.length === 0 ? [ENDING] : missing;
}

/** Shown with the plan. Null for a whole one. */
export function incompleteNotice(missing: readonly string[] = []): string | null {
  if (missing.length === 0) return null;
  const names = missing.map((one) => one === ENDING ? one : `"${one}"`).join(", ");
  return `This plan is incomplete, and may have been cut short: it lacks ${names}.`;
}
