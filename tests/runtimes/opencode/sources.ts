import { layout } from "../../../src/runtimes/opencode/layout.ts";
import { readMarkdown } from "../native/native_agent.ts";
import { source as anySource } from "../sources.ts";

export function source(fields = {}) {
  return anySource({ originOfOwn: () => ".pablo/agents/a.md:7", ...fields });
}

export function compileAgent(given) {
  const agent = source(given);
  const compiled = layout.agent(agent);
  const files = [...compiled.files, ...layout.support([agent], []).files];
  return { ...compiled, files, fields: readMarkdown(files, files[0].path).fields, said: compiled.notes.join("\n") };
}
