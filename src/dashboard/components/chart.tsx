import type { FC } from "hono/jsx";
import { sum } from "../../analytics/figures.ts";

export interface ChartProps<Row> {
  /** Bars lie sideways and are stacked; columns stand side by side. */
  kind: "bars" | "columns";
  rows: readonly Row[];
  label(row: Row): string;
  /** By name. Null or a negative value means no data. */
  series: Record<string, (row: Row) => number | null>;
  format(value: number): string;
  /** The value of a full-length bar, when that is not the largest one. */
  max?: number;
}

/** Hands the figures to assets/charts.js, and spells them out for screen readers. */
export function Chart<Row>({ kind, rows, label, series, format, max }: ChartProps<Row>): ReturnType<FC> {
  const readers = Object.entries(series);
  const shown = rows.filter((row) => readers.some(([, read]) => (read(row) ?? -1) >= 0));
  if (shown.length === 0) return <p class="muted">Nothing reported in this period.</p>;
  const labels = shown.map(label);
  const totals = shown.map((row) => format(sum(readers.map(([, read]) => read(row) ?? 0))));
  const data = readers.map(([name, read]) => {
    const values = shown.map((row) => read(row) ?? 0);
    return { name, values, texts: values.map(format) };
  });
  const summary = kind === "bars"
    ? labels.map((name, index) => `${name}: ${totals[index]}`)
    : data.map(({ name, values }) => `${name}: ${format(sum(values))}`);
  return (
    <div
      class="chart"
      role="img"
      aria-label={summary.join("; ")}
      data-chart={JSON.stringify({ kind, labels, totals, max, series: data })}
    />
  );
}
