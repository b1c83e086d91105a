export interface Nested {
  [name: string]: unknown;
}

/** Turns dotted keys into the sections of a YAML file. */
export function nestKeys(entries: Iterable<readonly [string, unknown]>): Nested {
  const root: Nested = {};
  for (const [key, value] of entries) {
    const names = key.split(".");
    const section = names.slice(0, -1).reduce((parent, name) => (parent[name] ??= {}) as Nested, root);
    section[names.at(-1) ?? key] = value;
  }
  return root;
}
