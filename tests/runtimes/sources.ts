/** Rules from lines such as `allow shell git log *`. The resource is `*` unless given. */
export function rulesOf(...lines) {
  return lines.map((line) => {
    const [effect, action, ...words] = line.split(" ");
    return { action, resource: words.join(" ") || "*", effect };
  });
}

/** A source as the compiler hands it to a layout. It serves as an agent, a command or a skill. */
export function source(overrides = {}) {
  return {
    name: "a",
    description: "Looks.",
    prompt: "Look.",
    source: ".pablo/agents/a.md",
    rules: null,
    model: null,
    own: {},
    originOfOwn: (key) => `a.md:${key}`,
    file: null,
    steps: null,
    argumentHint: null,
    context: [],
    attachments: [],
    ...overrides,
  };
}
