/** `1 task`, `2 tasks`. */
export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** `a, b and 3 more`. */
export function abridged(names: readonly string[], shown: number): string {
  const others = names.length - shown;
  return names.slice(0, shown).join(", ") + (others > 0 ? ` and ${others} more` : "");
}

export function capitalise(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}
