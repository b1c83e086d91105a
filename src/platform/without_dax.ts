import { createHost, type Host, type SpawnProgram } from "./host.ts";
import type { ResolvedStart } from "./program.ts";

/** A host that starts programs directly, for work that would cost less than loading dax. */
export function withoutDax(host: Host): Host {
  return createHost({ ...host, spawn });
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
