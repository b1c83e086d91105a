import stringWidth from "fast-string-width";
import { printable } from "../platform/printable.ts";
import type { Terminal } from "./terminal.ts";

export interface Column {
  title: string;
  alignRight?: boolean;
  /** On a narrow terminal the column may be cut down to this width. */
  minWidth?: number;
  /** If cutting is not enough, columns with this set are left out, the highest number first. */
  dropOrder?: number;
}

export interface Row {
  cells: readonly string[];
  /** A line of its own below the row. It is never cut, so a command in it can be copied. */
  note?: string;
}

const GAP = "  ";

/** Lays out rows so that they fit the terminal and line up whatever the width of their characters. */
export function renderTable(
  terminal: Pick<Terminal, "columns" | "paint">,
  columns: readonly Column[],
  rows: readonly Row[],
): string {
  const body = rows.map((row) => row.cells.map((cell) => printable(cell).replace(/\s+/g, " ")));
  const natural = columns.map((column, index) => ({
    ...column,
    index,
    width: body.reduce((widest, cells) => Math.max(widest, widthOf(cells[index] ?? "")), widthOf(column.title)),
  }));
  const shown = fit(natural, terminal.columns ?? Infinity);
  const line = (cells: readonly string[]): string =>
    shown.map((column) => pad(cut(cells[column.index] ?? "", column.width), column)).join(GAP).trimEnd();
  const lines = body.flatMap((cells, index) => {
    const note = rows[index]?.note;
    return note ? [line(cells), terminal.paint("dim", `  ↳ ${printable(note)}`)] : [line(cells)];
  });
  return [terminal.paint("bold", line(columns.map((column) => column.title))), ...lines].join("\n");
}

const knownWidths = new Map<string, number>();

/** Measuring is slow, and the cells that need it are mostly the same few labels. */
function widthOf(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : knownWidths.getOrInsertComputed(text, stringWidth);
}

type SizedColumn = Column & { index: number; width: number };

function fit(columns: SizedColumn[], available: number): SizedColumn[] {
  const sized = columns.map((column) => ({ ...column }));
  let excess = sized.reduce((sum, column) => sum + column.width + GAP.length, -GAP.length) - available;
  for (; excess > 0; excess--) {
    const [widest] = sized.filter(({ width, minWidth }) => width > (minWidth ?? width)).sort((a, b) =>
      b.width - a.width
    );
    if (!widest) break;
    widest.width--;
  }
  const [dropped] = columns.filter((column) => column.dropOrder).sort((a, b) =>
    (b.dropOrder ?? 0) - (a.dropOrder ?? 0)
  );
  return excess > 0 && dropped ? fit(columns.filter((column) => column !== dropped), available) : sized;
}

function cut(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  let kept = "";
  for (const { segment } of new Intl.Segmenter().segment(text)) {
    if (stringWidth(kept + segment) >= width) break;
    kept += segment;
  }
  return `${kept}…`;
}

function pad(text: string, { width, alignRight }: SizedColumn): string {
  const padding = " ".repeat(Math.max(0, width - widthOf(text)));
  return alignRight ? padding + text : text + padding;
}
