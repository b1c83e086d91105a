import { importer } from "../../../src/runtimes/claude_code/importer.ts";
import { layout } from "../../../src/runtimes/claude_code/layout.ts";
import { readMarkdown } from "../native/native_agent.ts";
import { source } from "../sources.ts";

export function definition(overrides = {}) {
  return source({ source: ".pablo/a.md", originOfOwn: () => ".pablo/a.md:4", ...overrides });
}

export function compile(kind, overrides) {
  const compiled = layout[kind](definition(overrides));
  return { ...compiled, ...readMarkdown(compiled.files, compiled.files[0].path) };
}

/** Imports a file's frontmatter and compiles it again. */
export function roundTrip(kind, fields, stem = "a") {
  const { rules, own, steps = null, argumentHint = null } = importer.read({ kind, path: `${stem}.md`, stem, fields });
  return { rules, own, ...compile(kind, { rules, own, steps, argumentHint }) };
}
