// Clocks for `box.host(…)`.
import { sleep } from "../../src/platform/clock.ts";

const FACTOR = 1000;

/** Deadlines pass a thousand times sooner. */
export const HURRIED_DEADLINES = { monotonicMs: () => performance.now() * FACTOR };

/** The same for timers, so that no program has the time to answer. */
export const HURRIED_TIMERS = { sleep: (milliseconds, signal) => sleep(milliseconds / FACTOR, signal) };

/** `fire` ends the sleeps of one length at once, as if that much time had passed. */
export function captureTimers(delayMs) {
  const fired = new AbortController();
  return {
    sleep: (milliseconds, signal) =>
      sleep(milliseconds, milliseconds === delayMs ? AbortSignal.any([fired.signal, signal].filter(Boolean)) : signal),
    fire: () => fired.abort(),
  };
}
