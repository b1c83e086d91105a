const FACTOR = 1000;

/** Until the sandbox is disposed of, this test's own deadlines pass a thousand times sooner. */
export function hurryDeadlines(box) {
  const now = performance.now.bind(performance);
  performance.now = () => now() * FACTOR;
  box.defer(() => performance.now = now);
}

/** The same for its timers, so that no program that it runs has the time to answer. */
export function hurryTimers(box) {
  const { setTimeout } = globalThis;
  globalThis.setTimeout = (wake, milliseconds) => setTimeout(wake, milliseconds / FACTOR);
  box.defer(() => globalThis.setTimeout = setTimeout);
}
