import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { SECOND_MS } from "./clock.ts";
import { createHost, type Host, type SpawnProgram } from "./host.ts";
import type { ResolvedStart } from "./program.ts";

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
  return createHost({ ...host, spawn });
}

async function keepCollecting(host: Host, collect: () => void): Promise<void> {
  for (; !host.signal?.aborted; await host.sleep(COLLECT_EVERY_MS, host.signal)) collect();
}

function spawn({ path, ...start }: ResolvedStart, stdin: string): ReturnType<SpawnProgram> {
  const streams = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
  const child = new Deno.Command(path, { ...start, ...streams, clearEnv: true }).spawn();
  const input = child.stdin.getWriter();
  // A program may exit without reading its input.
  input.write(new TextEncoder().encode(stdin)).then(() => input.close()).catch(() => {});
  const decoder = new TextDecoder();
  const result = child.output()
    .then(({ code, stdout, stderr }) => ({ code, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr) }));
  return Object.assign(result, { kill: () => void Promise.try(() => child.kill()).catch(() => {}) });
}
