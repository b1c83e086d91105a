import type { Terminal } from "./terminal.ts";

/** Shows a spinner on a terminal while slow work goes on. */
export async function withProgress<T>(terminal: Terminal, label: string, work: () => Promise<T>): Promise<T> {
  using _spinner = terminal.interactive ? terminal.spin?.(label) : undefined;
  return await work();
}
