import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { SECOND_MS } from "./clock.ts";
import type { Host } from "./host.ts";
import { withoutDax } from "./without_dax.ts";

const COLLECT_EVERY_MS = 20 * SECOND_MS;

/**
 * The host of a process that stays for days and mostly waits, where memory matters and speed does not. It does without
 * dax and the optimising compilers, and collects its garbage before V8 would answer it with a larger heap.
 */
export function residentHost(host: Host): Host {
  for (const flag of ["--no-turbofan", "--no-maglev", "--no-sparkplug", "--optimize-for-size", "--expose-gc"]) {
    setFlagsFromString(flag);
  }
  keepCollecting(host, runInNewContext("gc"));
  return withoutDax(host);
}

async function keepCollecting(host: Host, collect: () => void): Promise<void> {
  for (; !host.signal?.aborted; await host.sleep(COLLECT_EVERY_MS, host.signal)) collect();
}
