/** Rules from lines such as `shell allow git log *`. The resource defaults to `*`. */
export function rulesOf(...lines) {
  return lines.map((line) => {
    const [action, effect, ...resource] = line.split(" ");
    return { action, effect, resource: resource.join(" ") || "*" };
  });
}

export function source(fields = {}) {
  return {
    name: "reviewer",
    description: "Reviews",
    prompt: "Review it.\n",
    source: ".pablo/agents/reviewer.md",
    rules: null,
    model: null,
    steps: null,
    own: {},
    originOfOwn: () => ".pablo/agents/reviewer.md:4",
    file: null,
    argumentHint: null,
    context: [],
    attachments: [],
    ...fields,
  };
}
