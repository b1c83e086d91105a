import { layout } from "../../../src/runtimes/opencode/layout.ts";
import { readMarkdown } from "../native/native_agent.ts";

/** From lines such as `shell deny git push *`. */
export function rulesFrom(...lines) {
  return lines.map((line) => {
    const [action, effect, ...words] = line.split(" ");
    return { action, resource: words.join(" ") || "*", effect };
  });
}

export function source(fields = {}) {
  return {
    name: "a",
    description: "Looks.",
    prompt: "Look.",
    source: ".pablo/agents/a.md",
    rules: null,
    steps: null,
    model: null,
    own: {},
    originOfOwn: () => ".pablo/agents/a.md:7",
    file: null,
    argumentHint: null,
    context: [],
    attachments: [],
    ...fields,
  };
}

export function compileAgent(given) {
  const agent = source(given);
  const compiled = layout.agent(agent);
  const files = [...compiled.files, ...layout.support([agent], []).files];
  return { ...compiled, files, fields: readMarkdown(files, files[0].path).fields, said: compiled.notes.join("\n") };
}
