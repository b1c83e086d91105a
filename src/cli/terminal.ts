import type { Environment } from "../platform/paths.ts";

const STYLES = { bold: [1, 22], dim: [2, 22], red: [31, 39], green: [32, 39], yellow: [33, 39], cyan: [36, 39] };

export type Style = keyof typeof STYLES;

/** Results go to stdout; status lines and warnings go to stderr. */
export interface Terminal {
  /** Writes a line. */
  print(line?: string): void;
  /** Writes text as it is. */
  write(text: string): void;
  printJson(value: unknown): void;
  /** Writes a line to stderr. */
  note(line: string): void;
  /** Colours text for stdout, when that is a terminal and NO_COLOR is unset. */
  paint(style: Style, text: string): string;
  /** Null when stdout is not a terminal. */
  columns: number | null;
  /** Whether someone is there to answer a question. */
  interactive: boolean;
}

export function createTerminal(env: Environment): Terminal {
  const isTerminal = Deno.stdout.isTerminal();
  const colour = isTerminal && !env.NO_COLOR && env.TERM !== "dumb";
  const write = (text: string): void => {
    // Whoever closed the pipe, such as `head`, has read all it wanted. The command still finishes its work.
    writeUnlessClosed(Deno.stdout, text);
  };
  return {
    write,
    print: (line = "") => write(`${line}\n`),
    printJson: (value) => write(`${JSON.stringify(value, null, 4)}\n`),
    note: (line) => writeUnlessClosed(Deno.stderr, `${line}\n`),
    paint: (style, text) => colour && text ? `\x1b[${STYLES[style][0]}m${text}\x1b[${STYLES[style][1]}m` : text,
    columns: isTerminal ? Deno.consoleSize().columns || 80 : null,
    interactive: isTerminal && Deno.stdin.isTerminal(),
  };
}

function writeUnlessClosed(stream: { writeSync(bytes: Uint8Array): number }, text: string): void {
  const bytes = new TextEncoder().encode(text);
  try {
    for (let written = 0; written < bytes.length;) written += stream.writeSync(bytes.subarray(written));
  } catch (error) {
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
  }
}
