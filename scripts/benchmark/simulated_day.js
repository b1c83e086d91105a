// Loaded into the watcher before its own code. Its waits take no time, and the clock stands still while it runs a
// program. After a day it prints what it has used.
import { setImmediate } from "node:timers";

const [BEAT_MS, SHORTEST_LIMIT_MS, DAY_MS] = [500, 30_000, 86_400_000];
/** The waits between garbage collections and between ticks. */
const WAITS_MS = [20_000, 300_000];
const real = { Date, setTimeout, clearTimeout, now: performance.now.bind(performance) };
const timeLimits = new Set();
let skipped = 0;
const waits = new Set();
let heldBeat = null;

globalThis.Date = class extends real.Date {
  constructor(...parts) {
    super(...parts.length > 0 ? parts : [real.Date.now() + skipped]);
  }
};
performance.now = () => real.now() + skipped;

globalThis.setTimeout = (act, delay) => {
  if (delay === BEAT_MS) return void setImmediate(() => beat(act));
  if (WAITS_MS.includes(delay)) return void waits.add({ act, until: skipped + delay });
  const timer = real.setTimeout(act, delay);
  if (delay >= SHORTEST_LIMIT_MS) timeLimits.add(timer);
  return timer;
};

globalThis.clearTimeout = (timer) => {
  real.clearTimeout(timer);
  if (!timeLimits.delete(timer) || !heldBeat) return;
  const act = heldBeat;
  heldBeat = null;
  setImmediate(() => beat(act));
};

function beat(act) {
  if (timeLimits.size > 0) return void (heldBeat = act);
  skipped += BEAT_MS;
  if (skipped >= DAY_MS) return finish();
  for (const wait of waits) if (skipped >= wait.until && waits.delete(wait)) wait.act();
  act();
}

function finish() {
  const kilobytes = Number(Deno.readTextFileSync("/proc/self/status").match(/VmHWM:\s*(\d+)/)[1]);
  // User and system time, its own and its children's, in hundredths of a second.
  const times = Deno.readTextFileSync("/proc/self/stat").split(") ")[1].split(" ").slice(11, 15);
  const used = { mb: kilobytes * 1024 / 1e6, cpuSeconds: times.reduce((sum, time) => sum + Number(time), 0) / 100 };
  Deno.stdout.writeSync(new TextEncoder().encode(`${JSON.stringify(used)}\n`));
  Deno.exit();
}
