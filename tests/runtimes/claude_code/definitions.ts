import { importer } from "../../../src/runtimes/claude_code/importer.ts";
import { layout } from "../../../src/runtimes/claude_code/layout.ts";
import { readMarkdown } from "../native/native_agent.ts";

/** Rules from lines such as `allow shell git log *`. */
export function rulesOf(...lines) {
  return lines.map((line) => {
    const [effect, action, ...words] = line.split(" ");
    return { action, resource: words.join(" ") || "*", effect };
  });
}

export function definition(overrides = {}) {
  return {
    ...{ name: "a", description: "Looks.", prompt: "Look.", source: ".pablo/a.md", rules: null, own: {} },
    ...{ steps: null, model: null, file: null, argumentHint: null, context: [], attachments: [] },
    originOfOwn: () => ".pablo/a.md:4",
    ...overrides,
  };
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
