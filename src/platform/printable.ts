/** Drops control characters but tabs and newlines, so that a title or a plan cannot send commands to the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\t\n]/gu, "");
}
