import { Document, isMap, isSeq } from "yaml";

/** A source as a person would write it: one rule a line, and keys without a value left out. */
export function formatSource(frontmatter: Record<string, unknown>, body: string): string {
  const document = new Document(frontmatter, { aliasDuplicateObjects: false });
  const rules = document.get("permissions");
  if (isSeq(rules)) { for (const rule of rules.items) if (isMap(rule)) rule.flow = true; }
  const targets = document.get("targets");
  if (isSeq(targets)) targets.flow = true;
  return `---\n${document.toString({ lineWidth: 0 })}---\n${body === "" ? "" : `\n${body}\n`}`;
}
