import type { Environment } from "../platform/paths.ts";
import { CLEAR_LINE, startSpinner } from "./spinner.ts";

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
  /** Shows a spinner until it is disposed of. Missing where none can be drawn. */
  spin?(label: string): Disposable;
}

export function createTerminal(env: Environment): Terminal {
  const isTerminal = Deno.stdout.isTerminal();
  const canDraw = isTerminal && env.TERM !== "dumb";
  const colour = canDraw && !env.NO_COLOR;
  const columns = isTerminal ? Deno.consoleSize().columns || 80 : null;
  let showsSpinner = false;
  const drawSpinner = (text: string): void => {
    showsSpinner = text !== CLEAR_LINE;
    writeUnlessClosed(Deno.stdout, text);
  };
  const writeTo = (stream: Stream, text: string): void => {
    if (showsSpinner) drawSpinner(CLEAR_LINE);
    writeUnlessClosed(stream, text);
  };
  const write = (text: string): void => writeTo(Deno.stdout, text);
  return {
    write,
    print: (line = "") => write(`${line}\n`),
    printJson: (value) => write(`${JSON.stringify(value, null, 4)}\n`),
    note: (line) => writeTo(Deno.stderr, `${line}\n`),
    paint: (style, text) => colour && text ? `\x1b[${STYLES[style][0]}m${text}\x1b[${STYLES[style][1]}m` : text,
    columns,
    spin: canDraw && columns ? (label) => startSpinner(drawSpinner, label, columns) : undefined,
    interactive: isTerminal && Deno.stdin.isTerminal(),
  };
}

type Stream = Pick<typeof Deno.stdout, "writeSync">;

/** Whoever closed the pipe, such as `head`, has read all it wanted. The command still finishes its work. */
function writeUnlessClosed(stream: Stream, text: string): void {
  const bytes = new TextEncoder().encode(text);
  try {
    for (let written = 0; written < bytes.length;) written += stream.writeSync(bytes.subarray(written));
  } catch (error) {
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
  }
}
