/** `#45` or `OPS-12`. */
export function issueReference({ key }: { key: string }): string {
  return /^\d+$/.test(key) ? `#${key}` : key;
}
