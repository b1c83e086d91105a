/** What reports hold in place of an average, a percentile or a rate that has nothing to go on. */
export const NO_DATA = -1;

export function roundTo(decimals: number, value: number): number {
  return Number(value.toFixed(decimals));
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** To the nearest whole number. */
export function average(values: readonly number[]): number {
  return values.length > 0 ? Math.round(sum(values) / values.length) : NO_DATA;
}

/** Interpolated between the two nearest values, to the nearest whole number. */
export function percentile(values: readonly number[], fraction: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  const rank = fraction * (sorted.length - 1);
  const [below, above] = [sorted[Math.floor(rank)], sorted[Math.ceil(rank)]];
  return below === undefined || above === undefined ? NO_DATA : Math.round(below + (above - below) * (rank % 1));
}

export function percentage(part: number, whole: number): number {
  return whole > 0 ? roundTo(1, 100 * part / whole) : NO_DATA;
}

/** The two largest units: `45s`, `3m 20s`, `2h 5m`, `4d 3h`. */
export function formatDuration(seconds: number | null): string {
  if (seconds === null || seconds < 0) return "-";
  const whole = Math.round(seconds);
  const parts = [
    [Math.floor(whole / 86_400), "d"],
    [Math.floor(whole / 3600) % 24, "h"],
    [Math.floor(whole / 60) % 60, "m"],
    [whole % 60, "s"],
  ] as const;
  const largest = parts.findIndex(([amount]) => amount > 0);
  if (largest < 0) return "0s";
  return parts.slice(largest, largest + 2).filter(([amount]) => amount > 0).map((part) => part.join("")).join(" ");
}

/** `950`, `12.3k`, `4.5M`. */
export function formatCount(count: number | null): string {
  if (count === null) return "-";
  // From 999.95k on, one decimal rounds up to the next unit.
  const unit = ([[1e9, "B"], [1e6, "M"], [1e3, "k"]] as const).find(([size]) => count >= size * 0.99995);
  return unit ? `${roundTo(1, count / unit[0])}${unit[1]}` : String(count);
}

export function formatCost(dollars: number | null): string {
  if (dollars === null) return "-";
  return `$${dollars.toFixed(dollars > 0 && dollars < 0.01 ? 4 : 2)}`;
}

export function formatPercentage(value: number): string {
  return value === NO_DATA ? "-" : `${value}%`;
}
