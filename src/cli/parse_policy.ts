import { parseFrontmatter } from "../compiler/frontmatter.ts";
import { AGENT_FRONTMATTER } from "../compiler/frontmatter_schemas.ts";
import type { Rule } from "../policy/rule.ts";

/** Reads a `--policy` file: the `permissions:` of an agent's frontmatter, with or without its `---` lines. */
export function parsePolicy(path: string, text: string): Rule[] {
  const file = { name: path, location: path, text };
  const lines = text.split("\n").map((line) => line.trimEnd() === "---" ? "" : line);
  // Framed as a template, it gets the compiler's checks and messages.
  const framed = ["---", ...lines, "---", "policy"].map((text, line) => ({ text, origin: { file, line: line || 1 } }));
  const { fields, originOf } = parseFrontmatter(file, framed, AGENT_FRONTMATTER.pick({ permissions: true }));
  return fields.permissions.map((rule, index) => ({
    ...rule,
    source: `${path}:${originOf(["permissions", index]).line}`,
  }));
}
