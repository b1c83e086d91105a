import { source as anySource } from "../sources.ts";

export function source(fields = {}) {
  return anySource({
    name: "reviewer",
    description: "Reviews",
    prompt: "Review it.\n",
    source: ".pablo/agents/reviewer.md",
    originOfOwn: () => ".pablo/agents/reviewer.md:4",
    ...fields,
  });
}
