export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

/** The stored form of a time: `2026-03-02T09:15:00+00:00`. */
export function timestamp(date: Date): string {
  return `${date.toISOString().slice(0, 19)}+00:00`;
}

/** The form of a time inside a file or ref name: `20260302-091500`. */
export function compactTimestamp(date: Date): string {
  return date.toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-");
}

/** The day in UTC: `2026-03-02`. */
export function isoDay(date: Date): string {
  return date.toISOString().slice(0, 10);
}

export function secondsBetween(earlier: string | Date, later: string | Date): number {
  return (new Date(later).getTime() - new Date(earlier).getTime()) / SECOND_MS;
}

export function isLater(time: string, than: string): boolean {
  return secondsBetween(than, time) > 0;
}

/** `just now`, `5m ago`, `3h ago` or `2d ago`. */
export function formatAge(time: string | Date, now: Date): string {
  const elapsed = secondsBetween(time, now) * SECOND_MS;
  if (elapsed >= DAY_MS) return `${Math.floor(elapsed / DAY_MS)}d ago`;
  if (elapsed >= HOUR_MS) return `${Math.floor(elapsed / HOUR_MS)}h ago`;
  return elapsed >= MINUTE_MS ? `${Math.floor(elapsed / MINUTE_MS)}m ago` : "just now";
}

/** Resolves after the delay, or as soon as the signal is aborted. */
export function sleep(milliseconds: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal?.aborted) return resolve();
    const wake = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, milliseconds);
    signal?.addEventListener("abort", wake);
  });
}
