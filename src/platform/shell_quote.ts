/** Quotes words for a POSIX shell, so that each arrives as one literal argument. */
export function shellQuote(...words: readonly string[]): string {
  return words.map((word) => /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`).join(" ");
}
