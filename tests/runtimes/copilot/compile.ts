import { layout } from "../../../src/runtimes/copilot/layout.ts";
import { readMarkdown } from "../native/native_agent.ts";

/** From lines such as `allow shell git log *`. The resource is `*` unless given. */
export function rulesOf(...lines) {
  return lines.map((line) => {
    const [effect, action, ...resource] = line.split(" ");
    return { action, resource: resource.join(" ") || "*", effect };
  });
}

/** What the layout makes of one source, with the frontmatter of its first file. */
export function compile(kind, given) {
  const compiled = layout[kind]({
    ...{ name: "a", description: "Looks.", prompt: "Look.", source: ".pablo/a.md", rules: null, model: null },
    ...{ steps: null, argumentHint: null, context: [], attachments: [], own: {}, file: null },
    originOfOwn: () => ".pablo/a.md:7",
    ...given,
  });
  const { path } = compiled.files[0];
  return { ...compiled, path, ...readMarkdown(compiled.files, path) };
}
