type Table = Record<string, unknown>;

export function isTable(value: unknown): value is Table {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

/** A path is written as a table, but is one value. */
export function isLocation(value: unknown): boolean {
  return isTable(value) && typeof value.base === "string" && typeof value.path === "string";
}

/** Each value under its dotted key. */
export function flatten(table: object, prefix = ""): [key: string, value: unknown][] {
  return Object.entries(table).flatMap(([name, value]): [string, unknown][] =>
    isTable(value) && !isLocation(value) ? flatten(value, `${prefix}${name}.`) : [[prefix + name, value]]
  );
}

export function nest(values: Iterable<{ key: string; value: unknown }>): Table {
  const top: Table = Object.create(null);
  for (const { key, value } of values) {
    const names = key.split(".");
    const last = names.pop() ?? "";
    names.reduce((table, name) => (table[name] ??= Object.create(null)) as Table, top)[last] = value;
  }
  return top;
}
