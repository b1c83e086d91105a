import { layout } from "../../../src/runtimes/copilot/layout.ts";
import { readMarkdown } from "../native/native_agent.ts";
import { source } from "../sources.ts";

/** What the layout makes of one source, with the frontmatter of its first file. */
export function compile(kind, given) {
  const compiled = layout[kind](source({ source: ".pablo/a.md", originOfOwn: () => ".pablo/a.md:7", ...given }));
  const { path } = compiled.files[0];
  return { ...compiled, path, ...readMarkdown(compiled.files, path) };
}
