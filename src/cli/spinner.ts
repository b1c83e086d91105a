import { EXIT_INTERRUPTED } from "../platform/errors.ts";

export const CLEAR_LINE = "\r\x1b[K";

const FRAMES = "◒◐◓◑";
const FRAME_MS = 100;

/**
 * Draws a spinner until it is disposed of. It leaves the keyboard alone, unlike the prompt library's, which ends the
 * program with exit code 0 on Ctrl-C or Escape, and takes the keys that ssh or the shell is waiting for.
 */
export function startSpinner(write: (text: string) => void, label: string, columns: number): Disposable {
  let frame = 0;
  // A line that wrapped could not be drawn over.
  const text = [...label].slice(0, Math.max(0, columns - 3)).join("");
  const timer = setInterval(() => write(`${CLEAR_LINE}${FRAMES[frame++ % FRAMES.length]} ${text}`), FRAME_MS);
  const interrupt = (): never => {
    write(CLEAR_LINE);
    Deno.exit(EXIT_INTERRUPTED);
  };
  Deno.addSignalListener("SIGINT", interrupt);
  return {
    [Symbol.dispose](): void {
      clearInterval(timer);
      Deno.removeSignalListener("SIGINT", interrupt);
      write(CLEAR_LINE);
    },
  };
}
